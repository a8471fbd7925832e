//! Places objects so that their density follows a photograph's light.
//!
//! This is error diffusion along a Hilbert curve, with objects for dots. The curve goes through every
//! site, and keeps a *debt*: the cells that the light has called for so far, less those that have been
//! placed. Once that comes to half of an object, the object is placed, if its zone is free. Any stretch of
//! the curve covers a compact patch, so every patch gets its due to within one object. Each object also
//! *claims* the sites around it, which the next avoids unless the debt has grown large. Objects so come
//! evenly, and the picture has far less noise than random sowing would give.
//!
//! The board is cut into bands, for the cores to share. Objects may lie across the border of two
//! bands, or it would show as a line. So the even bands are sown first, and each odd band then starts
//! with the zones that the two beside it have taken.

use std::ops::Range;

use glam::{I64Vec2, IVec3};

use super::catalogue::{CELL, Catalogue, Object, below};
use super::light::{FULL, Light, SITE};
use crate::fault::Result;
use crate::host;
use crate::model::{Colour, ColourLaw, GOLDEN_RATIO, Pattern, Plane, Point, Size, scrambled};

/// The rows of cells in a band.
const BAND: i64 = 256;

/// Enough to share among many cores, and few enough that their cells take little memory.
const BANDS_AT_ONCE: usize = if host::IS_PAGE { 1 } else { 16 };

/// The sites down a band. The curve fills one square of this side after another.
const SQUARE: i64 = BAND / SITE;

/// An object claims a disc of this share of the area that it pays for, in hundredths, as the square of
/// its radius. Larger discs would leave so little room that objects fell into a lattice.
const CLAIM: i32 = 45;
const WIDEST_CLAIM: i64 = 16;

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
    /// For each site, row by row, what it calls for that no large object has paid, and the planes that have claimed it.
    wanted: Vec<IVec3>,
    claimed: Vec<Colour>,
    random: u64,
}

impl<'a> Halftone<'a> {
    /// Finds the density of white by packing a small board as full as it will go.
    pub fn calibrated(catalogue: &'a Catalogue, law: ColourLaw, seed: u64) -> Self {
        let greedy = Self { catalogue, layers: &[Colour::WHITE], seed: 0, white: CELL };
        let light = Light::white(Size::new(512, BAND as u64));
        let placed = Band::new(&greedy, &light, 0).sow_small();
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
                    band.sow_large();
                    band.sow_small();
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
            claimed: vec![Colour::EMPTY; wanted.len()],
            wanted,
            zones: vec![blank.clone(); halftone.layers.len()],
            cells: [(); 3].map(|()| blank.clone()),
            random: scrambled(scrambled(halftone.seed) ^ number as u64),
        }
    }

    fn random(&mut self) -> u64 {
        self.random = self.random.wrapping_add(GOLDEN_RATIO);
        scrambled(self.random)
    }

    /// The place in [`Self::wanted`] of a site, counted from the band's corner, if the band has it.
    fn index(&self, site: I64Vec2) -> Option<usize> {
        let across = i64::from(self.light.sites.x);
        let index = site.y * across + site.x;
        ((0..across).contains(&site.x) && (0..self.wanted.len() as i64).contains(&index))
            .then_some(index as usize)
    }

    /// Puts large objects where the light is at least a quarter as dense as they are, so that they do not show from afar.
    fn sow_large(&mut self) {
        let Halftone { catalogue, layers, .. } = *self.halftone;
        if catalogue.large.is_empty() {
            return;
        }
        let top = self.rows.start;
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
            let site = |cell: Point| self.index(I64Vec2::new(cell.x, cell.y - top) / SITE);
            let sites: Vec<usize> =
                object.zone_cells().filter_map(|cell| site(corner + cell)).collect();
            let called_for =
                sites.iter().map(|&at| self.wanted[at]).sum::<IVec3>() / (SITE * SITE) as i32;
            let colour = layers[layer] & at_least(called_for, object.population / 4);
            let is_too_dim =
                (layers[layer] & at_least(called_for, 2 * object.population)).is_alive();
            if colour.is_alive() && !is_too_dim {
                self.place(object, corner, layer, colour);
                let share = planes_of(colour) * (object.population / sites.len() as i32);
                sites.into_iter().for_each(|at| self.wanted[at] -= share);
            }
        }
    }

    /// Gives the population of all that it places.
    fn sow_small(&mut self) -> i64 {
        let Halftone { catalogue, layers, .. } = *self.halftone;
        let mut next: Vec<&Object> = layers.iter().map(|_| catalogue.pick(self.random())).collect();
        // The debt starts at random, or the first objects of all bands would stand in a column.
        let usual = next[0].population;
        let mut debt =
            IVec3::from([(); 3].map(|()| below(usual as usize, self.random()) as i32 - usual / 2));
        let square: Vec<I64Vec2> = (0..SQUARE * SQUARE).map(along_hilbert_curve).collect();
        let lefts = (0..i64::from(self.light.sites.x)).step_by(SQUARE as usize);
        let mut placed = 0;
        for site in lefts.flat_map(|left| square.iter().map(move |site| site + I64Vec2::X * left)) {
            let Some(index) = self.index(site) else { continue };
            let wanted = self.wanted[index];
            debt += wanted;
            for (layer, &planes) in layers.iter().enumerate() {
                let population = next[layer].population;
                let lit = planes & at_least(wanted, 1);
                let is_claimed = (self.claimed[index] & planes).is_alive();
                let enough = if is_claimed { 2 * population } else { population / 2 };
                if !(lit & at_least(debt, enough)).is_alive() {
                    continue;
                }
                let colour = lit & at_least(debt, population / 4);
                let corner = Point::new(site.x * SITE, self.rows.start + site.y * SITE);
                if let Some(object) = self.place_near(corner, next[layer], layer, colour) {
                    debt -= planes_of(colour) * object.population;
                    placed += i64::from(object.population);
                    let brightest = (planes_of(planes) * wanted).max_element();
                    self.claim(site, planes, object.population * CLAIM / 100 / brightest);
                }
                next[layer] = catalogue.pick(self.random());
            }
            // A debt that cannot be paid here must not flood the shades around.
            debt = debt.min(IVec3::splat(8 * usual));
        }
        placed
    }

    fn claim(&mut self, middle: I64Vec2, planes: Colour, radius_squared: i32) {
        let radius_squared = i64::from(radius_squared).min(WIDEST_CLAIM.pow(2));
        let radius = radius_squared.isqrt();
        for y in -radius..=radius {
            let half = (radius_squared - y * y).isqrt();
            for x in -half..=half {
                if let Some(index) = self.index(middle + I64Vec2::new(x, y)) {
                    self.claimed[index] = self.claimed[index] | planes;
                }
            }
        }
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

/// The planes that have at least so much.
fn at_least(amounts: IVec3, least: i32) -> Colour {
    Colour::from_state(amounts.cmpge(IVec3::splat(least)).bitmask() as u8)
}

fn planes_of(colour: Colour) -> IVec3 {
    IVec3::from(Plane::ALL.map(|plane| i32::from(colour.has(plane))))
}
