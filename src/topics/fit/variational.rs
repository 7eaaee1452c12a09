//! The published form of CST: cross-sampling with learned chances, a term for the matches, and variational EM.
//!
//! The talk gives no formulas, so these are a reconstruction. The match term is that of the Relational Topic Model
//! (Chang and Blei, 2009), `exp(gamma . (z_d * z_d') + nu)`, with its penalty for imagined non-matches. Switching
//! cross-sampling off and sharing the words between the sources gives that model itself.

use ndarray::{Array1, Array2, Axis};
use special::Gamma;

use super::sweeps::{START_SWEEPS, aligned_start, lda};
use super::{ETA, Fit, Problem};
use crate::Progress;
use crate::math::{add_scaled, dot};
use crate::topics::corpus::Side;

const ALPHA: f64 = 0.1;
/// The prior on whose mix a word is drawn from: four for the document's own, to one for all of its matches.
const OWN_PRIOR: f64 = 4.0;
/// Keeps the match term finite for a topic that no match shares.
const SMOOTHING: f64 = 1e-3;
const SWEEPS: usize = 30;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    CrossSource,
    Relational,
}

pub struct VariationalFit {
    pub fit: Fit,
    /// Each topic's weight in the match term.
    pub gamma: Vec<f64>,
    /// The lower bound after each sweep. It never falls.
    pub bounds: Vec<f64>,
}

pub fn fit(problem: &Problem, form: Form, topics: usize, seed: u64, progress: Progress) -> VariationalFit {
    // From a random start, EM settles before the two sources' topics line up.
    let starting = progress.part(0.0, 0.3);
    let word_topics = match form {
        Form::CrossSource => aligned_start(problem, topics, seed, starting),
        Form::Relational => lda(problem.counts.clone(), topics, START_SWEEPS, seed, starting).word_topics,
    };
    let document_topics = Array2::zeros((problem.counts.row_count(), topics));
    let mut state = State::new(problem, form, Fit { word_topics, document_topics });
    let mut bounds = Vec::new();
    for number in 0..SWEEPS {
        progress.part(0.3, 1.0).report("Finding topics", number as f32 / SWEEPS as f32);
        bounds.push(state.sweep());
    }
    VariationalFit { fit: state.fit, gamma: state.gamma.to_vec(), bounds }
}

struct State<'a> {
    problem: &'a Problem,
    form: Form,
    fit: Fit,
    /// The words drawn through each document's mix.
    drawn: Array2<f64>,
    /// For each document, the words that it drew from each of its sources.
    choices: Vec<Vec<f64>>,
    /// Each document's mean topic assignment.
    means: Array2<f64>,
    gamma: Array1<f64>,
}

/// The expected logs under a Dirichlet of `prior + counts`, and its divergence from the prior.
fn dirichlet(prior: impl Fn(usize) -> f64, counts: &[f64]) -> (Vec<f64>, f64) {
    let prior_total: f64 = (0..counts.len()).map(&prior).sum();
    let total = prior_total + counts.iter().sum::<f64>();
    let digamma_total = total.digamma();
    let logs: Vec<f64> =
        counts.iter().enumerate().map(|(at, count)| (prior(at) + count).digamma() - digamma_total).collect();
    let terms = counts.iter().zip(&logs).enumerate();
    let terms = terms.map(|(at, (count, log))| libm::lgamma(prior(at)) - libm::lgamma(prior(at) + count) + count * log);
    let divergence = libm::lgamma(total) - libm::lgamma(prior_total) + terms.sum::<f64>();
    (logs, divergence)
}

impl<'a> State<'a> {
    fn new(problem: &'a Problem, form: Form, fit: Fit) -> Self {
        let (documents, topics) = fit.document_topics.dim();
        let sources = |document| if form == Form::CrossSource { problem.sources(document).count() } else { 1 };
        Self {
            choices: (0..documents).map(|document| vec![0.0; sources(document)]).collect(),
            drawn: Array2::zeros((documents, topics)),
            means: Array2::zeros((documents, topics)),
            gamma: Array1::zeros(topics),
            problem,
            form,
            fit,
        }
    }

    /// One round of coordinate ascent. Returns the bound that it reached.
    fn sweep(&mut self) -> f64 {
        let (words, mut bound) = self.word_distributions();
        let mut mixes = std::mem::replace(&mut self.drawn, Array2::zeros(self.means.dim()));
        for mut mix in mixes.rows_mut() {
            let (logs, divergence) = dirichlet(|_| ALPHA, &mix.to_vec());
            mix.assign(&Array1::from(logs).exp());
            bound -= divergence;
        }
        for document in 0..self.choices.len() {
            bound += self.assign(document, &mixes, &words);
        }
        bound + self.fit_match_term()
    }

    /// Each topic's word probabilities, from the counts, which are cleared; and their prior's part of the bound.
    fn word_distributions(&mut self) -> ([Array2<f32>; 2], f64) {
        let words = self.fit.word_topics.each_mut().map(|counts| {
            let smoothed = counts.mapv(|count| f64::from(count + ETA));
            *counts = Array2::zeros(counts.dim());
            (&smoothed / &smoothed.sum_axis(Axis(0))).mapv(|chance| chance as f32)
        });
        let prior = words.iter().flatten().map(|&chance| f64::from(ETA) * f64::from(chance).ln()).sum();
        (words, prior)
    }

    /// Gives each word of a document its source and topic. Returns the document's part of the bound.
    fn assign(&mut self, document: usize, mixes: &Array2<f64>, words: &[Array2<f32>; 2]) -> f64 {
        let problem = self.problem;
        let others = (self.choices[document].len() - 1) as f64;
        let (log_chances, divergence) =
            dirichlet(|at| if at == 0 { OWN_PRIOR } else { others.recip() }, &self.choices[document]);
        let sources: Vec<_> =
            problem.sources(document).zip(log_chances).map(|((source, _), log)| (source, log.exp())).collect();
        let topics = self.gamma.len();
        let pooled = sources
            .iter()
            .fold(Array1::<f64>::zeros(topics), |sum, &(source, chance)| sum + &mixes.row(source) * chance);

        let length = f64::from(problem.counts.values(document).iter().sum::<f32>()).max(1.0);
        let partners = problem.partners.columns(document).iter();
        let pull = partners.fold(Array1::<f64>::zeros(topics), |sum, &partner| sum + self.means.row(partner as usize));
        let pull = pull * &self.gamma / length;
        // Shifted so that a much-matched short document cannot overflow the exponential.
        let pull = &pull - pull.fold(f64::MIN, |highest, &pull| highest.max(pull));
        let weights = (&pooled * &pull.exp()).mapv(|weight| weight as f32).to_vec();

        let side = if self.form == Form::CrossSource { problem.side(document) } else { Side::Left };
        let (mut counts, mut shares) = (vec![0.0; topics], vec![0.0; topics]);
        let mut bound = -divergence;
        for (word, frequency) in problem.counts.row(document) {
            let chances = words[side].row(word as usize);
            let chances = chances.as_slice().expect("rows are contiguous");
            shares.iter_mut().zip(&weights).zip(chances).for_each(|((share, weight), chance)| *share = weight * chance);
            let evidence = dot(&weights, chances);
            bound += f64::from(frequency) * f64::from(evidence).ln();
            add_scaled(&mut counts, frequency / evidence, &shares);
            let mut word_counts = self.fit.word_topics[side].row_mut(word as usize);
            add_scaled(word_counts.as_slice_mut().expect("rows are contiguous"), frequency / evidence, &shares);
        }
        let counts = Array1::from(counts);
        self.fit.document_topics.row_mut(document).assign(&counts);
        let counts = counts.mapv(f64::from);
        self.means.row_mut(document).assign(&(&counts / length));
        for (choice, (source, chance)) in self.choices[document].iter_mut().zip(sources) {
            let through = &mixes.row(source) * chance / &pooled * &counts;
            *choice = through.sum();
            self.drawn.row_mut(source).scaled_add(1.0, &through);
        }
        // The pull was only a means of assigning: the match term is counted once, after the sweep.
        bound - counts.dot(&pull)
    }

    /// Sets `gamma` to its best value, which like that of `nu` has a closed form. Returns the term's part of the bound.
    fn fit_match_term(&mut self) -> f64 {
        let topics = self.gamma.len() as f64;
        let mut shared = Array1::from_elem(self.gamma.len(), SMOOTHING);
        let mut matches = 0.0;
        for (a, b, _) in self.problem.partners.entries().filter(|(a, b, _)| a < b) {
            shared += &(&self.means.row(a as usize) * &self.means.row(b as usize));
            matches += 1.0;
        }
        let unshared = matches + SMOOTHING * (topics + 1.0) - shared.sum();
        // As many imagined non-matches as matches, with topics that agree only by chance.
        let imagined = f64::max(matches, 1.0);
        let best = |seen: f64, unseen: f64| {
            let log_chance = (seen / (seen + unseen)).ln();
            (log_chance, seen * log_chance + unseen * (unseen / (seen + unseen)).max(f64::MIN_POSITIVE).ln())
        };
        let (nu, mut bound) = best(unshared, imagined * (1.0 - topics.recip()));
        self.gamma = shared.mapv(|shared| {
            let (log_chance, part) = best(shared, imagined / (topics * topics));
            bound += part;
            log_chance - nu
        });
        bound
    }
}
