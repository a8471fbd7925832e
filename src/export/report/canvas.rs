//! A plotters back end that draws on an image, in the captions' font. The bitmap back end of plotters cannot draw
//! text in a browser.

use glam::{Vec2, Vec3};
use image::RgbImage;
use plotters_backend::text_anchor::{HPos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendTextStyle, DrawingBackend, DrawingErrorKind,
};

use crate::export::caption::{TextPainter, paint};
use crate::fault::Fault;

type Drawn = Result<(), DrawingErrorKind<Fault>>;

pub struct Canvas<'a>(pub &'a mut RgbImage);

fn levels(colour: BackendColor) -> Vec3 {
    Vec3::from(<[u8; 3]>::from(colour.rgb).map(f32::from))
}

impl DrawingBackend for Canvas<'_> {
    type ErrorType = Fault;

    fn get_size(&self) -> (u32, u32) {
        self.0.dimensions()
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        if let Some(pixel) = self.0.get_pixel_mut_checked(x as u32, y as u32) {
            paint(pixel, levels(colour), colour.alpha as f32);
        }
        Ok(())
    }

    fn draw_text<Style: BackendTextStyle>(
        &mut self,
        text: &str,
        style: &Style,
        (x, y): BackendCoord,
    ) -> Drawn {
        let line = style.size() as f32;
        let mut painter = TextPainter::plain(self.0, line, levels(style.color()))
            .map_err(DrawingErrorKind::DrawingError)?;
        let across = match style.anchor().h_pos {
            HPos::Left => 0.0,
            HPos::Center => 0.5,
            HPos::Right => 1.0,
        };
        let down = match style.anchor().v_pos {
            VPos::Top => 0.2,
            VPos::Center => 0.5,
            VPos::Bottom => 1.0,
        };
        let offset = Vec2::new(across * painter.width_of(text), down * line);
        painter.write(text, Vec2::new(x as f32, y as f32) - offset);
        Ok(())
    }
}
