//! The choices for a picture that is about to be opened, and a preview of what they give.

use std::sync::Arc;

use glam::UVec2;
use image::{DynamicImage, GenericImageView, RgbImage};

use super::Viewer;
use super::jobs::{Job, OnCancel, Progress};
use super::link::Link;
use super::workspace::{Dialog, Workspace};
use crate::engine::Backend;
use crate::fault::Result;
use crate::format::{self, Input, Overrides, PictureKind, fitted, shown_name};
use crate::host::{self, IS_PAGE};
use crate::model::{ColourLaw, Look, Pattern, Size, View};
use crate::render::{self, BoardShot};
use crate::source::Request;

/// The pixels of each of the two previews.
pub const PICTURE_PREVIEW: UVec2 = UVec2::new(256, 192);

/// The generation of the second preview.
pub const LATER: u64 = 100;

/// A preview is made on a board of at most this size, so that it is quick. A photograph needs more
/// cells to show its shades.
const LARGEST_PREVIEWED: Size = Size::new(768, 768);
const LARGEST_PREVIEWED_PHOTO: Size =
    if IS_PAGE { Size::new(2048, 2048) } else { Size::new(3072, 3072) };

#[derive(Clone, Debug, PartialEq)]
pub struct PictureChoices {
    pub kind: PictureKind,
    /// As typed. Blank gives a cell for each pixel, or a photograph's usual size.
    pub size: String,
    pub rule: String,
    pub law: ColourLaw,
    /// `dither` and `invert` apply only to [`PictureKind::Board`].
    pub dither: bool,
    pub invert: bool,
}

pub struct Decoded {
    request: Request,
    /// Shrunk, if it is larger than any preview needs.
    picture: Arc<DynamicImage>,
    pixels: UVec2,
    likely: PictureKind,
}

pub struct PictureForm {
    decoded: Decoded,
    pub choices: PictureChoices,
    /// The choices that the newest preview is of, whether or not that has been made yet.
    previewed: Option<PictureChoices>,
    previewing: Option<Job<[RgbImage; 2]>>,
    /// The previews at generations 0 and [`LATER`], or why the choices give no board.
    pub preview: Option<Result<[RgbImage; 2]>>,
    /// How many previews there have been.
    pub previews: u64,
}

impl PictureForm {
    fn new(decoded: Decoded) -> Self {
        let Request { overrides, rule_name, .. } = &decoded.request;
        let rule = rule_name.clone().or(overrides.rule.map(|rule| rule.to_string()));
        let choices = PictureChoices {
            kind: decoded.likely,
            size: String::new(),
            rule: rule.unwrap_or("Conway".into()),
            law: overrides.law.unwrap_or_default(),
            dither: false,
            invert: false,
        };
        let size = overrides.size;
        let mut form = Self {
            decoded,
            choices,
            previewed: None,
            previewing: None,
            preview: None,
            previews: 0,
        };
        form.choose_kind(form.choices.kind);
        form.choices.size = size.map_or(form.choices.size, |size| size.to_string());
        form
    }

    pub fn name(&self) -> String {
        shown_name(self.decoded.request.source.file_name().unwrap_or_default().as_ref())
    }

    /// Sets the kind, and a size that suits it.
    pub fn choose_kind(&mut self, kind: PictureKind) {
        let has_room = !IS_PAGE || host::memory() > 2 << 30;
        self.choices.kind = kind;
        self.choices.size = match kind {
            PictureKind::Photo => self.size_within(if has_room { 8192 } else { 4096 }),
            _ => String::new(),
        };
    }

    /// The picture's size, as it would be typed, when scaled so that its longer side is `side`.
    pub fn size_within(&self, side: u64) -> String {
        let Size { width, height } = fitted(self.decoded.pixels, Size::new(side, side));
        format!("{width}x{height}")
    }

    /// Fails if the choices are invalid, or if their preview has failed.
    pub fn link(&self) -> Result<Link> {
        let request = self.request()?;
        Pattern::check_fill(request.overrides.size.unwrap_or_default(), "picture")?;
        match &self.preview {
            Some(Err(fault)) if self.previewing.is_none() => Err(fault.clone()),
            _ => Ok(Link::to(request)),
        }
    }

    fn request(&self) -> Result<Request> {
        let PictureChoices { kind, ref size, ref rule, law, dither, invert } = self.choices;
        let size = (!size.trim().is_empty()).then(|| size.parse()).transpose()?;
        let (rule, own_law) = format::rules::typed(rule, None)?;
        let request = self.decoded.request.clone();
        let law = Some(own_law.unwrap_or(law));
        Ok(Request {
            overrides: Overrides { rule: Some(rule), law, size, ..request.overrides },
            rule_name: None,
            picture: Some(kind),
            dither: dither && kind == PictureKind::Board,
            invert: invert && kind == PictureKind::Board,
            ..request
        })
    }

    fn refresh(&mut self, workspace: &mut Workspace) {
        if let Some(preview) = Job::collect(&mut self.previewing) {
            self.preview = Some(preview);
            self.previews += 1;
        }
        if self.previewed.as_ref() == Some(&self.choices) {
            return;
        }
        self.previewed = Some(self.choices.clone());
        let request = self.request();
        let picture = Arc::clone(&self.decoded.picture);
        let name = self.name();
        let work = async move |_: &Progress| preview(request?, &picture, &name).await;
        self.previewing = Some(workspace.jobs.spawn("Previewing", OnCancel::DropSilently, work));
    }
}

async fn preview(
    mut request: Request,
    picture: &DynamicImage,
    name: &str,
) -> Result<[RgbImage; 2]> {
    let own = Size::new(picture.width().into(), picture.height().into());
    let (largest, usual) = match request.picture {
        Some(PictureKind::Photo) => (LARGEST_PREVIEWED_PHOTO, LARGEST_PREVIEWED_PHOTO),
        _ => (LARGEST_PREVIEWED, own),
    };
    let size = request.overrides.size.unwrap_or(usual);
    if size.width > largest.width || size.height > largest.height || size == largest {
        request.overrides.size = Some(fitted(picture.dimensions().into(), largest));
    }
    let setup = request.open_picture(picture, name, name, &[]).await?.into_flat()?;
    let world = setup.board.world;
    let view = View::framing_tiled(world.rule.tiling(), setup.board.frame(), PICTURE_PREVIEW);
    let look =
        Look { white: setup.notes.white(), ..Look::default() }.vivid_or(None).under(world.rule);
    let shot = BoardShot { look, ..BoardShot::new(view, world.space) };
    let mut run = setup.start(&Backend::cpu()).await?;
    let first = render::draw_picture(&mut run, &shot).await?;
    run.step(LATER).await?;
    Ok([first, render::draw_picture(&mut run, &shot).await?])
}

impl Request {
    fn picture_input(&self) -> Option<Input<'_>> {
        let input = match &self.contents {
            Some(bytes) => Input::new(&shown_name(&self.source), &bytes[..], self.trust),
            None if self.source.is_file() => Input::open(&self.source, self.trust),
            None => return None,
        };
        input.ok().filter(format::is_picture)
    }
}

impl Viewer {
    /// If the source is a picture, starts decoding it for the dialog and returns true. No dialog follows if the picture
    /// `is_open` as a board already, and looks like one.
    pub(super) fn ask_about_picture(&mut self, request: &Request, is_open: bool) -> bool {
        if request.describes_picture() || request.picture_input().is_none() {
            return false;
        }
        let request = request.clone();
        let decode = async move |_: &Progress| {
            let Some(input) = request.picture_input() else { return Ok(None) };
            let picture = format::read_picture(input)?;
            let pixels = UVec2::from(picture.dimensions());
            let likely = PictureKind::likely(&picture);
            let side = LARGEST_PREVIEWED.width as u32;
            let picture =
                if pixels.max_element() > side { picture.thumbnail(side, side) } else { picture };
            let is_wanted = !is_open || likely != PictureKind::Board;
            Ok(is_wanted.then(|| Decoded { request, picture: picture.into(), pixels, likely }))
        };
        self.decoding =
            Some(self.workspace.jobs.spawn("Reading the picture", OnCancel::Drop, decode));
        true
    }

    pub(super) fn refresh_picture_form(&mut self) {
        if let Some(decoded) = self.workspace.collect(&mut self.decoding).flatten() {
            self.close_dialog();
            self.picture_form = Some(PictureForm::new(decoded));
            self.workspace.dialog = Some(Dialog::OpenPicture);
        }
        self.picture_form.take_if(|_| self.workspace.dialog != Some(Dialog::OpenPicture));
        self.picture_form.iter_mut().for_each(|form| form.refresh(&mut self.workspace));
    }
}
