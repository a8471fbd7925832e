//! The game as plain data: colours, rules, space, patterns, and views of them.

mod appearance;
mod array;
mod bins;
mod block;
mod board;
pub mod camera;
mod census;
mod colour;
mod density;
mod geometry;
mod glider;
mod grain;
pub mod logic;
mod look;
mod moves;
mod orientation;
mod palette;
mod pattern;
mod quadtree;
mod random;
mod rule;
mod space;
mod span;
mod state;
mod symmetry;
mod tiling;
mod twist;
mod view;
mod volume;

pub use appearance::{Appearance, Icons};
pub use array::Encoding;
pub use bins::BinGrid;
pub use block::{Block, set_bits};
pub use board::{Board, World};
pub use camera::CameraShot;
pub use census::{Census, Population};
pub use colour::{Colour, ColourLaw, Plane};
pub use density::{Densities, Density, Grain, count_bin};
pub use geometry::{CELL_REACH, COORDINATE_LIMIT, HULL_REACH, Point, Rect, Size};
pub use glider::{Diagonal, Glider};
pub use grain::{Exposure, Moments};
pub use look::{Look, Shading};
pub use moves::{Coordinates, Move};
pub use orientation::{Flip, Orientation};
pub use palette::{Palette, unpacked};
pub use pattern::Pattern;
pub use quadtree::{ByNode, Leaf, Node, NodeId, Nodes, Quadtree, quarter_corner};
pub use random::{GOLDEN_RATIO, scrambled};
pub use rule::{
    NAMED as NAMED_RULES, Neighbourhood, Rule, Surroundings, Transition, Transitions,
    is_rule_file_name,
};
pub use space::{Axis, Edges, Side, Space};
pub use span::Span;
pub use state::{
    BIT_PLANES, BitPlanes, Layout, State, StateCounts, each_bit_plane, occupied, padded_planes,
};
pub use symmetry::Symmetry;
pub use tiling::{Skew, Tiling};
pub use twist::Twist;
pub use view::View;
pub use volume::{
    Cuboid, Extent, History, Point3, Solid, Texel, Volume, VolumeCensus, VolumeRule, VolumeSetting,
    VolumeWorld,
};
