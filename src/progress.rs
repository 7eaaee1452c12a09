//! How long jobs say where they are. There is no cancel flag: a job is cancelled by ending its worker or process.

/// Reports a stage, in words fit to show, and the share of the whole job that is done.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    listener: &'a dyn Fn(&str, f32),
    start: f32,
    span: f32,
}

impl<'a> Progress<'a> {
    /// Calls `listener` with each stage and a share from 0 to 1.
    pub fn new(listener: &'a dyn Fn(&str, f32)) -> Self {
        Self { listener, start: 0.0, span: 1.0 }
    }

    /// Reports to nobody.
    pub fn silent() -> Self {
        Self::new(&|_, _| ())
    }

    /// The part of this job from `start` to `end`, for a step that counts from 0 to 1 itself.
    #[must_use]
    pub fn part(self, start: f32, end: f32) -> Self {
        Self { start: self.start + self.span * start, span: self.span * (end - start), ..self }
    }

    /// Says that `done` of this part, from 0 to 1, is done.
    pub fn report(self, stage: &str, done: f32) {
        (self.listener)(stage, self.start + self.span * done.clamp(0.0, 1.0));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nested_parts_report_a_share_of_the_whole() {
        let seen = std::cell::Cell::new(0.0);
        Progress::new(&|_, done| seen.set(done)).part(0.5, 1.0).part(0.0, 0.5).report("step", 0.5);
        assert_eq!(seen.get(), 0.625);
    }
}
