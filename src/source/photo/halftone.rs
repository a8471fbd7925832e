//! Places objects so that their density follows a photograph's light.
//!
//! This is Floyd and Steinberg's error diffusion, with objects for dots. Each site is *owed* the cells
//! that its light calls for, and what earlier sites have passed on. Once that comes to half of an
//! object, the object is placed there, if its zone is free. Whatever is then still owed, or has been
//! overpaid, is passed on to the sites ahead and below. Objects so come evenly, and the picture has
//! far less noise than random sowing would give.
//!
//! The board is cut into bands, for the cores to share. Objects may lie across the border of two
//! bands, or it would show as a line. So the even bands are sown first, and each odd band then starts
//! with the zones that the two beside it have taken.

use std::ops::Range;

use glam::IVec3;

use super::catalogue::{CELL, Catalogue, Object, below};
use super::light::{FULL, Light, SITE};
use crate::fault::Result;
use crate::host;
use crate::model::{Colour, ColourLaw, GOLDEN_RATIO, Pattern, Plane, Point, Size, scrambled};

/// The rows of cells in a band.
const BAND: i64 = 256;

/// Enough to share among many cores, and few enough that their cells take little memory.
const BANDS_AT_ONCE: usize = if host::IS_PAGE { 1 } else { 16 };

/// A band first runs through so many rows of sites above it, placing nothing, so that it starts
/// with as much owed as the band above ends with.
const RUN_IN: i64 = 24;

/// White is this share of the greatest density that objects can be packed to, in hundredths. Any
/// denser, and so many places would be taken that light shades would come out too dark.
const HEADROOM: i32 = 80;

/// A large object is tried once in so many cells of each plane.
const CELLS_FOR_A_LARGE_OBJECT: i64 = 1 << 15;

const TRIES: u32 = 4;

pub struct Halftone<'a> {
    catalogue: &'a Catalogue,
    /// The planes that share their space: each alone, or under majority all three.
    layers: &'static [Colour],
    seed: u64,
    /// The density of a full channel, in parts of a [`CELL`].
    white: i32,
}

/// A bit for each cell of some rows of the picture.
#[derive(Clone)]
struct Bitmap {
    top: i64,
    /// The words in a row. The last is spare, so that any row of an object can be written as two.
    stride: usize,
    words: Vec<u64>,
}

/// The zones that have been taken in each layer, along the top of a band and along its bottom.
type Fringes = [Vec<Bitmap>; 2];

/// One band while it is being sown.
struct Band<'a> {
    halftone: &'a Halftone<'a>,
    light: &'a Light,
    /// Its own. Its objects may reach beyond them.
    rows: Range<i64>,
    cells: [Bitmap; 3],
    /// For each layer.
    zones: Vec<Bitmap>,
    random: u64,
}

impl<'a> Halftone<'a> {
    /// Finds the density of white by packing a small board as full as it will go.
    pub fn calibrated(catalogue: &'a Catalogue, law: ColourLaw, seed: u64) -> Self {
        let greedy = Self { catalogue, layers: &[Colour::WHITE], seed: 0, white: CELL };
        let light = Light::white(Size::new(512, BAND as u64));
        let placed = Band::new(&greedy, &light, 0).sow_small(&[]);
        let densest = placed / light.size.area() as i64;
        let layers: &[Colour] = match law {
            ColourLaw::Superposition => &[Colour::RED, Colour::GREEN, Colour::BLUE],
            ColourLaw::Majority => &[Colour::WHITE],
        };
        Self { catalogue, layers, seed, white: (densest as i32 * HEADROOM / 100).max(1) }
    }

    pub fn white(&self) -> f32 {
        self.white as f32 / CELL as f32
    }

    /// The cells, from the origin.
    pub async fn sow(&self, light: &Light) -> Result<Pattern> {
        let count = light.size.height.div_ceil(BAND as u64) as usize;
        let mut fringes: Vec<Fringes> = vec![Fringes::default(); count];
        let mut cells = Pattern::default();
        for parity in [0, 1] {
            let numbers: Vec<usize> = (parity..count).step_by(2).collect();
            for numbers in numbers.chunks(BANDS_AT_ONCE) {
                let sow = async |&number: &usize| -> Result<(Pattern, Fringes)> {
                    let mut band = Band::new(self, light, number);
                    if parity == 1 {
                        band.avoid(&fringes[number - 1][1]);
                        fringes.get(number + 1).into_iter().for_each(|[top, _]| band.avoid(top));
                    }
                    let paid = band.sow_large();
                    band.sow_small(&paid);
                    Ok((
                        band.pattern(),
                        if parity == 0 { band.fringes() } else { Fringes::default() },
                    ))
                };
                let sown = host::for_each(numbers, sow).await?;
                for (&number, (part, taken)) in numbers.iter().zip(sown) {
                    cells.superpose(&part);
                    fringes[number] = taken;
                }
                host::breathe().await;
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
        Self {
            halftone,
            light,
            rows,
            zones: vec![blank.clone(); halftone.layers.len()],
            cells: [(); 3].map(|()| blank.clone()),
            random: scrambled(scrambled(halftone.seed) ^ number as u64),
        }
    }

    fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(GOLDEN_RATIO);
        scrambled(self.random)
    }

    /// The rows of sites.
    fn sites(&self) -> Range<i64> {
        self.rows.start / SITE..(self.rows.end + SITE - 1) / SITE
    }

    /// Puts large objects where the light is about as dense as they are, so that they do not show
    /// from afar. Gives the cells with which they have paid each site.
    fn sow_large(&mut self) -> Vec<IVec3> {
        let Halftone { catalogue, layers, .. } = *self.halftone;
        if catalogue.large.is_empty() {
            return Vec::new();
        }
        let across = self.light.sites.x as usize;
        let wanted: Vec<IVec3> = self.sites().flat_map(|y| self.light.row(y as u32)).collect();
        let mut paid = vec![IVec3::ZERO; wanted.len()];
        let top = self.rows.start;
        let site =
            |cell: Point| ((cell.y - top) / SITE) as usize * across + (cell.x / SITE) as usize;
        let width = self.light.size.width as i64;
        let height = self.rows.end - top;
        for attempt in 0..layers.len() * (width * height / CELLS_FOR_A_LARGE_OBJECT) as usize {
            let layer = attempt % layers.len();
            let [kind, place] = [self.random(), self.random()];
            let forms = &catalogue.large[below(catalogue.large.len(), kind)];
            let object = &forms[below(forms.len(), kind >> 16)];
            let corner = Point::new(
                (place >> 16) as i64 % width,
                top + below(height as usize, place) as i64,
            );
            if corner.y + object.zone.len() as i64 > self.rows.end
                || !self.fits(object, corner, layer)
            {
                continue;
            }
            let sites: Vec<usize> = object.zone_cells().map(|cell| site(corner + cell)).collect();
            let light = sites.iter().map(|&at| wanted[at]).sum::<IVec3>() / sites.len() as i32;
            let called_for =
                self.halftone.wanted(light) * sites.len() as i32 / (SITE * SITE) as i32;
            let colour = layers[layer] & at_least(called_for, object.population * 3 / 5);
            let is_too_dim =
                (layers[layer] & at_least(called_for, 2 * object.population)).is_alive();
            if colour.is_alive() && !is_too_dim {
                self.place(object, corner, layer, colour);
                let share = planes_of(colour) * (object.population / sites.len() as i32);
                sites.into_iter().for_each(|at| paid[at] += share);
            }
        }
        paid
    }

    /// `paid` is from [`Self::sow_large`], or empty. Gives the population of all that it places.
    fn sow_small(&mut self, paid: &[IVec3]) -> i64 {
        let Halftone { catalogue, layers, .. } = *self.halftone;
        let across = self.light.sites.x as usize;
        let own = self.sites();
        let mut next: Vec<&Object> = layers.iter().map(|_| catalogue.pick(self.random())).collect();
        // Where the picture is dark, few objects come to even out what is owed, so that starts uneven.
        let usual = next[0].population;
        let uneven = |_| {
            IVec3::from([(); 3].map(|()| below(usual as usize, self.random()) as i32 - usual / 2))
        };
        // What is owed to this row's sites and the next's, with one to spare at each end.
        let mut owed = [(0..across + 2).map(uneven).collect(), vec![IVec3::ZERO; across + 2]];
        let mut placed = 0;
        for y in own.start - RUN_IN..own.end {
            let light = self.light.row(y.max(0) as u32);
            let wanted: Vec<IVec3> = light.map(|light| self.halftone.wanted(light)).collect();
            let is_own = y >= own.start;
            let paid = if is_own { paid.get((y - own.start) as usize * across..) } else { None };
            // Rows go to and fro, or what is owed would drift to one side.
            let ahead: isize = if y % 2 == 0 { 1 } else { -1 };
            for step in 0..across {
                let x = if ahead > 0 { step } else { across - 1 - step };
                let credit = paid.and_then(|paid| paid.get(x)).copied().unwrap_or_default();
                let mut due = owed[0][x + 1] + wanted[x] - credit;
                for (layer, &planes) in layers.iter().enumerate() {
                    let lit = planes & at_least(wanted[x], 1);
                    if !(lit & at_least(due, next[layer].population / 2)).is_alive() {
                        continue;
                    }
                    let colour = lit & at_least(due, next[layer].population / 4);
                    let site = Point::new(x as i64, y).times(SITE);
                    let object = match is_own {
                        true => self.place_near(site, next[layer], layer, colour),
                        false => Some(next[layer]),
                    };
                    let population = object.map_or(0, |object| object.population);
                    due -= planes_of(colour) * population;
                    placed += i64::from(population) * i64::from(is_own);
                    next[layer] = catalogue.pick(self.random());
                }
                // A debt that cannot be paid here must not flood the shades around.
                let due = due.min(IVec3::splat(2 * usual));
                let [behind, under, beyond] = [3, 5, 1].map(|sixteenths| (due * sixteenths) >> 4);
                let at = |offset: isize| (x + 1).wrapping_add_signed(offset);
                owed[0][at(ahead)] += due - behind - under - beyond;
                owed[1][at(-ahead)] += behind;
                owed[1][at(0)] += under;
                owed[1][at(ahead)] += beyond;
            }
            owed.reverse();
            owed[1].fill(IVec3::ZERO);
        }
        placed
    }

    /// Tries an object, and then others, with its middle at random in a site. Gives the one that fits.
    fn place_near(
        &mut self,
        site: Point,
        mut object: &'a Object,
        layer: usize,
        colour: Colour,
    ) -> Option<&'a Object> {
        for _ in 0..TRIES {
            let random = self.random();
            let within = Point::new((random >> 32) as i64 % SITE, (random >> 48) as i64 % SITE);
            let half = Point::new((object.width / 2).into(), object.zone.len() as i64 / 2);
            let corner = site + within - half;
            if self.fits(object, corner, layer) {
                self.place(object, corner, layer, colour);
                return Some(object);
            }
            object = self.halftone.catalogue.pick(random);
        }
        None
    }

    /// A zone must lie inside the picture, so that no side of the board can affect its object.
    fn fits(&self, object: &Object, corner: Point, layer: usize) -> bool {
        let Size { width, height } = self.light.size;
        corner.x >= 0
            && corner.y >= 0
            && corner.x + i64::from(object.width) <= width as i64
            && corner.y + object.zone.len() as i64 <= height as i64
            && !self.zones[layer].overlaps(&object.zone, corner)
    }

    fn place(&mut self, object: &Object, corner: Point, layer: usize, colour: Colour) {
        self.zones[layer].add(&object.zone, corner);
        for plane in Plane::ALL.into_iter().filter(|&plane| colour.has(plane)) {
            self.cells[plane as usize].add(&object.cells, corner);
        }
    }

    fn fringes(&self) -> Fringes {
        let overhang = self.halftone.overhang();
        [self.rows.start, self.rows.start + BAND].map(|border| {
            self.zones
                .iter()
                .map(|zones| zones.part(border - overhang..border + overhang))
                .collect()
        })
    }

    fn avoid(&mut self, fringe: &[Bitmap]) {
        for (zones, taken) in self.zones.iter_mut().zip(fringe) {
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
                pattern.superpose_words(first, words);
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

/// A row of an object that starts in column `x`, as the two words that it lies in.
fn shifted(row: u64, x: i64) -> [u64; 2] {
    let wide = u128::from(row) << (x % 64);
    [wide as u64, (wide >> 64) as u64]
}

/// The planes that have at least so much.
fn at_least(amounts: IVec3, least: i32) -> Colour {
    Colour::from_state(amounts.cmpge(IVec3::splat(least)).bitmask() as u8)
}

fn planes_of(colour: Colour) -> IVec3 {
    IVec3::from(Plane::ALL.map(|plane| i32::from(colour.has(plane))))
}
