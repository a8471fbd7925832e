//! Places objects so that their density follows a photograph's light.
//!
//! This is error diffusion along a Hilbert curve, with objects for dots. The curve visits every site and
//! carries an error: the cells that the light has called for, less those placed. Once the error reaches half
//! of an object, the object is placed if its zone is free. Any stretch of the curve covers a compact patch, so
//! every patch is right to within one object. Each object also reserves the sites around it, which the next
//! avoids unless the error is large. This spaces objects evenly, with far less noise than random placement.
//!
//! The board is cut into bands, for the cores to share. Objects must be able to straddle two bands, or the
//! border would show as a line. So the even bands are filled first, and each odd band starts with the zones
//! that its two neighbours have taken.

use std::ops::Range;

use glam::{I64Vec2, IVec3};

use super::catalogue::{CELL, Catalogue, Object, below};
use super::light::{FULL, Light, SITE};
use crate::fault::Result;
use crate::host;
use crate::model::{
    Colour, ColourLaw, GOLDEN_RATIO, Pattern, Plane, Point, Size, padded_planes, scrambled,
};

/// The rows of cells in a band.
const BAND: i64 = 256;

/// Enough to share among many cores, and few enough that their cells take little memory.
const BANDS_AT_ONCE: usize = if host::IS_PAGE { 1 } else { 16 };

/// The sites down a band. The curve fills one square of this side after another.
const SQUARE: i64 = BAND / SITE;

/// The squared radius of the disc that an object reserves, as a percentage of the area whose light it
/// supplies. Larger discs would leave so little room that objects fell into a lattice.
const RESERVED_PERCENT: i32 = 45;
const MAX_RESERVED_RADIUS: i64 = 16;

/// White's density, as a percentage of the greatest that objects can be packed to. Any
/// denser, and so many places would be taken that light shades would come out too dark.
const WHITE_PERCENT: i32 = 80;

/// One large object is tried for this many cells of each plane.
const CELLS_FOR_A_LARGE_OBJECT: i64 = 1 << 15;

const TRIES: u32 = 4;

pub struct Halftone<'a> {
    catalogue: &'a Catalogue,
    /// The groups of planes that share their space: each plane alone, or under majority all three.
    groups: &'static [Colour],
    seed: u64,
    /// The density of a full channel, in parts of a [`CELL`].
    white: i32,
}

/// A bit for each cell of some rows of the picture.
#[derive(Clone)]
struct Bitmap {
    top: i64,
    /// The words in a row. The last is spare, so that any row of an object can be written as two words.
    stride: usize,
    words: Vec<u64>,
}

/// The zones that each group of planes has taken, along a band's top and along its bottom.
type Borders = [Vec<Bitmap>; 2];

/// A band that is being filled.
struct Band<'a> {
    halftone: &'a Halftone<'a>,
    light: &'a Light,
    /// The band's objects may reach beyond these rows.
    rows: Range<i64>,
    cells: [Bitmap; 3],
    /// For each group of planes.
    zones: Vec<Bitmap>,
    /// For each site, row by row, the cells that it needs besides those of large objects.
    wanted: Vec<IVec3>,
    /// For each site, the planes that have reserved it.
    reserved: Vec<Colour>,
    random: u64,
}

impl<'a> Halftone<'a> {
    /// Finds the density of white by packing a small board as full as it will go.
    pub fn calibrated(catalogue: &'a Catalogue, law: ColourLaw, seed: u64) -> Self {
        let greedy = Self { catalogue, groups: &[Colour::WHITE], seed: 0, white: CELL };
        let light = Light::white(Size::new(512, BAND as u64));
        let placed = Band::new(&greedy, &light, 0).place_small();
        let densest = placed / light.size.area() as i64;
        let groups: &[Colour] = match law {
            ColourLaw::Superposition => &[Colour::RED, Colour::GREEN, Colour::BLUE],
            ColourLaw::Majority => &[Colour::WHITE],
        };
        Self { catalogue, groups, seed, white: (densest as i32 * WHITE_PERCENT / 100).max(1) }
    }

    pub fn white(&self) -> f32 {
        self.white as f32 / CELL as f32
    }

    /// The pattern's top-left is at the origin.
    pub async fn generate(&self, light: &Light) -> Result<Pattern> {
        let count = light.size.height.div_ceil(BAND as u64) as usize;
        let mut borders: Vec<Borders> = vec![Borders::default(); count];
        let mut cells = Pattern::default();
        for parity in [0, 1] {
            let numbers: Vec<usize> = (parity..count).step_by(2).collect();
            for numbers in numbers.chunks(BANDS_AT_ONCE) {
                let fill = async |&number: &usize| -> Result<(Pattern, Borders)> {
                    let mut band = Band::new(self, light, number);
                    if parity == 1 {
                        band.avoid(&borders[number - 1][1]);
                        borders.get(number + 1).into_iter().for_each(|[top, _]| band.avoid(top));
                    }
                    band.place_large();
                    band.place_small();
                    let taken = if parity == 0 { band.borders() } else { Borders::default() };
                    Ok((band.pattern(), taken))
                };
                let filled = host::for_each(numbers, fill).await?;
                for (&number, (part, taken)) in numbers.iter().zip(filled) {
                    cells.superpose(&part);
                    borders[number] = taken;
                }
                host::yield_now().await;
            }
        }
        Ok(cells)
    }

    /// The rows by which a small object can reach beyond its band.
    fn overhang(&self) -> i64 {
        self.catalogue.tallest() as i64 / 2 + SITE
    }

    /// The cells that a site with this light calls for, in parts of a [`CELL`].
    fn wanted(&self, light: IVec3) -> IVec3 {
        light * (self.white * (SITE * SITE) as i32) / FULL
    }
}

impl<'a> Band<'a> {
    fn new(halftone: &'a Halftone<'a>, light: &'a Light, number: usize) -> Self {
        let top = number as i64 * BAND;
        let rows = top..(top + BAND).min(light.size.height as i64);
        let overhang = halftone.overhang();
        let blank = Bitmap::new(light.size.width, top - overhang..top + BAND + overhang);
        let sites = rows.start / SITE..(rows.end + SITE - 1) / SITE;
        let wanted: Vec<IVec3> =
            sites.flat_map(|y| light.row(y as u32)).map(|light| halftone.wanted(light)).collect();
        Self {
            halftone,
            light,
            rows,
            reserved: vec![Colour::EMPTY; wanted.len()],
            wanted,
            zones: vec![blank.clone(); halftone.groups.len()],
            cells: [(); 3].map(|()| blank.clone()),
            random: scrambled(scrambled(halftone.seed) ^ number as u64),
        }
    }

    fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(GOLDEN_RATIO);
        scrambled(self.random)
    }

    /// The index in `wanted` of a site, which is counted from the band's corner. `None` outside the band.
    fn index(&self, site: I64Vec2) -> Option<usize> {
        let across = i64::from(self.light.sites.x);
        let index = site.y * across + site.x;
        ((0..across).contains(&site.x) && (0..self.wanted.len() as i64).contains(&index))
            .then_some(index as usize)
    }

    /// So as not to show from afar, a large object goes only where the light calls for ¼ to 2 times its cells.
    fn place_large(&mut self) {
        let Halftone { catalogue, groups, .. } = *self.halftone;
        if catalogue.large.is_empty() {
            return;
        }
        let top = self.rows.start;
        let width = self.light.size.width as i64;
        let height = self.rows.end - top;
        for attempt in 0..groups.len() * (width * height / CELLS_FOR_A_LARGE_OBJECT) as usize {
            let group = attempt % groups.len();
            let [kind, place] = [self.random(), self.random()];
            let forms = &catalogue.large[below(catalogue.large.len(), kind)];
            let object = &forms[below(forms.len(), kind >> 16)];
            let y = top + below(height as usize, place) as i64;
            let corner = Point::new((place >> 16) as i64 % width, y);
            if corner.y + object.zone.len() as i64 > self.rows.end
                || !self.fits(object, corner, group)
            {
                continue;
            }
            let site = |cell: Point| self.index(I64Vec2::new(cell.x, cell.y - top) / SITE);
            let sites: Vec<usize> =
                object.zone_cells().filter_map(|cell| site(corner + cell)).collect();
            let called_for =
                sites.iter().map(|&at| self.wanted[at]).sum::<IVec3>() / (SITE * SITE) as i32;
            let colour = groups[group] & at_least(called_for, object.population / 4);
            let is_too_sparse =
                (groups[group] & at_least(called_for, 2 * object.population)).is_alive();
            if colour.is_alive() && !is_too_sparse {
                self.place(object, corner, group, colour);
                let share = planes_of(colour) * (object.population / sites.len() as i32);
                sites.into_iter().for_each(|at| self.wanted[at] -= share);
            }
        }
    }

    /// Returns the total population placed.
    fn place_small(&mut self) -> i64 {
        let Halftone { catalogue, groups, .. } = *self.halftone;
        let mut next: Vec<&Object> = groups.iter().map(|_| catalogue.pick(self.random())).collect();
        // The error starts at random, or the first objects of all bands would stand in a column.
        let usual = next[0].population;
        let mut error =
            IVec3::from([(); 3].map(|()| below(usual as usize, self.random()) as i32 - usual / 2));
        let square: Vec<I64Vec2> = (0..SQUARE * SQUARE).map(along_hilbert_curve).collect();
        let lefts = (0..i64::from(self.light.sites.x)).step_by(SQUARE as usize);
        let mut placed = 0;
        for site in lefts.flat_map(|left| square.iter().map(move |site| site + I64Vec2::X * left)) {
            let Some(index) = self.index(site) else { continue };
            let wanted = self.wanted[index];
            error += wanted;
            for (group, &planes) in groups.iter().enumerate() {
                let population = next[group].population;
                let lit = planes & at_least(wanted, 1);
                let is_reserved = (self.reserved[index] & planes).is_alive();
                let enough = if is_reserved { 2 * population } else { population / 2 };
                if !(lit & at_least(error, enough)).is_alive() {
                    continue;
                }
                let colour = lit & at_least(error, population / 4);
                let corner = Point::new(site.x * SITE, self.rows.start + site.y * SITE);
                if let Some(object) = self.place_near(corner, next[group], group, colour) {
                    error -= planes_of(colour) * object.population;
                    placed += i64::from(object.population);
                    let brightest = (planes_of(planes) * wanted).max_element();
                    self.reserve(
                        site,
                        planes,
                        object.population * RESERVED_PERCENT / 100 / brightest,
                    );
                }
                next[group] = catalogue.pick(self.random());
            }
            // An error that there is no room to correct must not spill into the shades around.
            error = error.min(IVec3::splat(8 * usual));
        }
        placed
    }

    fn reserve(&mut self, middle: I64Vec2, planes: Colour, radius_squared: i32) {
        let radius_squared = i64::from(radius_squared).min(MAX_RESERVED_RADIUS.pow(2));
        let radius = radius_squared.isqrt();
        for y in -radius..=radius {
            let half = (radius_squared - y * y).isqrt();
            for x in -half..=half {
                if let Some(index) = self.index(middle + I64Vec2::new(x, y)) {
                    self.reserved[index] = self.reserved[index] | planes;
                }
            }
        }
    }

    /// Tries an object, and then others, with its middle at random in a site. Returns the one placed.
    fn place_near(
        &mut self,
        site: Point,
        mut object: &'a Object,
        group: usize,
        colour: Colour,
    ) -> Option<&'a Object> {
        for _ in 0..TRIES {
            let random = self.random();
            let within = Point::new((random >> 32) as i64 % SITE, (random >> 48) as i64 % SITE);
            let half = Point::new((object.width / 2).into(), object.zone.len() as i64 / 2);
            let corner = site + within - half;
            if self.fits(object, corner, group) {
                self.place(object, corner, group, colour);
                return Some(object);
            }
            object = self.halftone.catalogue.pick(random);
        }
        None
    }

    /// A zone must lie inside the picture, so that no side of the board can affect its object.
    fn fits(&self, object: &Object, corner: Point, group: usize) -> bool {
        let Size { width, height } = self.light.size;
        corner.x >= 0
            && corner.y >= 0
            && corner.x + i64::from(object.width) <= width as i64
            && corner.y + object.zone.len() as i64 <= height as i64
            && !self.zones[group].overlaps(&object.zone, corner)
    }

    fn place(&mut self, object: &Object, corner: Point, group: usize, colour: Colour) {
        self.zones[group].add(&object.zone, corner);
        for plane in Plane::ALL.into_iter().filter(|&plane| colour.has(plane)) {
            self.cells[plane as usize].add(&object.cells, corner);
        }
    }

    fn borders(&self) -> Borders {
        let overhang = self.halftone.overhang();
        [self.rows.start, self.rows.start + BAND].map(|border| {
            let rows = border - overhang..border + overhang;
            self.zones.iter().map(|zones| zones.part(rows.clone())).collect()
        })
    }

    fn avoid(&mut self, border: &[Bitmap]) {
        for (zones, taken) in self.zones.iter_mut().zip(border) {
            let start = zones.index(Point::new(0, taken.top));
            zones.words[start..][..taken.words.len()].copy_from_slice(&taken.words);
        }
    }

    fn pattern(&self) -> Pattern {
        let Bitmap { top, stride, ref words } = self.cells[0];
        let mut pattern = Pattern::default();
        for index in 0..words.len() {
            let words = self.cells.each_ref().map(|plane| plane.words[index]);
            if words != [0; 3] {
                let first = Point::new(64 * (index % stride) as i64, top + (index / stride) as i64);
                pattern.superpose_words(first, padded_planes(&words));
            }
        }
        pattern
    }
}

impl Bitmap {
    fn new(width: u64, rows: Range<i64>) -> Self {
        let stride = width.div_ceil(64) as usize + 1;
        Self { top: rows.start, stride, words: vec![0; stride * (rows.end - rows.start) as usize] }
    }

    fn index(&self, cell: Point) -> usize {
        (cell.y - self.top) as usize * self.stride + cell.x as usize / 64
    }

    fn overlaps(&self, rows: &[u64], corner: Point) -> bool {
        let places = (self.index(corner)..).step_by(self.stride);
        rows.iter().zip(places).any(|(&row, at)| {
            let [low, high] = shifted(row, corner.x);
            (self.words[at] & low) | (self.words[at + 1] & high) != 0
        })
    }

    fn add(&mut self, rows: &[u64], corner: Point) {
        for (&row, at) in rows.iter().zip((self.index(corner)..).step_by(self.stride)) {
            let [low, high] = shifted(row, corner.x);
            self.words[at] |= low;
            self.words[at + 1] |= high;
        }
    }

    fn part(&self, rows: Range<i64>) -> Self {
        let [start, end] = [rows.start, rows.end].map(|y| self.index(Point::new(0, y)));
        Self { top: rows.start, stride: self.stride, words: self.words[start..end].into() }
    }
}

/// The curve starts at the top left of its square and ends at the top right, beside the next square's start.
fn along_hilbert_curve(step: i64) -> I64Vec2 {
    (0..SQUARE.ilog2()).fold(I64Vec2::ZERO, |I64Vec2 { x, y }, level| {
        let side = 1 << level;
        match step >> (2 * level) & 3 {
            0 => I64Vec2::new(y, x),
            1 => I64Vec2::new(x, y + side),
            2 => I64Vec2::new(x + side, y + side),
            _ => I64Vec2::new(2 * side - 1 - y, side - 1 - x),
        }
    })
}

/// A row of an object that starts in column `x`, as the two words that it lies in.
fn shifted(row: u64, x: i64) -> [u64; 2] {
    let wide = u128::from(row) << (x % 64);
    [wide as u64, (wide >> 64) as u64]
}

/// The planes whose amount is `least` or more.
fn at_least(amounts: IVec3, least: i32) -> Colour {
    Colour::from_state(amounts.cmpge(IVec3::splat(least)).bitmask() as u8)
}

fn planes_of(colour: Colour) -> IVec3 {
    IVec3::from(Plane::ALL.map(|plane| i32::from(colour.has(plane))))
}
