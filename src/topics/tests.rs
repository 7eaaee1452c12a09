//! Topics as a whole, on planted collections whose two vocabularies have no word in common.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::fit::{Problem, variational};
use super::*;
use crate::math::seeded;
use crate::table::Table;
use crate::{ErrorCode, Progress};

const SUBJECTS: usize = 5;
const PAIRS: usize = 150;
const KNOWN: usize = 90;

/// Left document `n` and right document `n` are about subject `n % SUBJECTS`, and are translations of each other.
struct Planted {
    left: Table,
    right: Table,
    known: Table,
}

fn subject(id: &str) -> usize {
    id[1..].parse::<usize>().unwrap() % SUBJECTS
}

impl Planted {
    fn new(seed: u64) -> Self {
        let mut rng = seeded(seed);
        let [mut left, mut right] = [(); 2].map(|()| Table::new(["id", "text", "group", "year"]));
        for pair in 0..PAIRS {
            let mut word = || {
                let subject = if rng.random_bool(0.9) { pair % SUBJECTS } else { rng.random_range(0..SUBJECTS) };
                format!("{subject}x{}", rng.random_range(0..30))
            };
            let words: Vec<String> = (0..25).map(|_| word()).collect();
            let group = if pair % SUBJECTS < 2 { "Acme" } else { "Borealis" };
            for (table, side, group) in [(&mut left, 'l', ""), (&mut right, 'r', group)] {
                let text = words.iter().map(|word| format!("{side}{word} ")).collect();
                table.push_row([format!("{side}{pair}"), text, group.to_owned(), (2000 + pair % 3).to_string()]);
            }
        }
        let known =
            Table::from_rows(["left_id", "right_id"], (0..KNOWN).map(|pair| [format!("l{pair}"), format!("r{pair}")]));
        Self { left, right, known }
    }

    fn input(&self) -> TopicInput<'_> {
        TopicInput { left: &self.left, right: Some(&self.right), known: Some(&self.known), facts: None }
    }

    fn fit(&self, method: Method) -> TopicModel {
        let options = TopicOptions { method: Some(method), topics: Some(SUBJECTS), ..Default::default() };
        TopicModel::fit(self.input(), &options, Progress::silent()).unwrap()
    }
}

fn documents(rows: &[[&str; 2]]) -> Table {
    Table::from_rows(["id", "text"], rows)
}

fn fit_unlabelled(left: &Table, right: Option<&Table>, options: &TopicOptions) -> crate::Result<TopicModel> {
    TopicModel::fit(TopicInput { left, right, known: None, facts: None }, options, Progress::silent())
}

fn all_matches(model: &TopicModel, top: usize) -> Vec<Match> {
    model.match_all(top, Progress::silent()).unwrap().matches
}

fn best_pairs(model: &TopicModel) -> Vec<String> {
    all_matches(model, 1).iter().map(|found| format!("{}-{}", found.left_id, found.right_id)).collect()
}

#[test]
fn both_fits_recover_planted_topics_across_two_vocabularies() {
    for (seed, method) in [(1, Method::Cst), (2, Method::Cst), (1, Method::CstVem), (2, Method::CstVem)] {
        let model = Planted::new(seed).fit(method);
        let mut found = Vec::new();
        for topic in model.overview().topics {
            let subjects: Vec<&str> =
                topic.left_terms.iter().chain(&topic.right_terms).map(|term| &term[1..2]).collect();
            assert!(
                subjects.len() == 20 && subjects.iter().all(|&other| other == subjects[0]),
                "{method:?}: {topic:?}"
            );
            assert!(topic.left_terms.iter().all(|term| term.starts_with('l')) && topic.right_terms[0].starts_with('r'));
            found.push(subjects[0].to_owned());
        }
        found.sort();
        assert_eq!(found, ["0", "1", "2", "3", "4"]);
        assert!(all_matches(&model, 3).iter().all(|found| subject(&found.left_id) == subject(&found.right_id)));
    }
}

#[test]
fn the_variational_bound_never_falls() {
    let planted = Planted::new(3);
    let (corpus, _, mut pairs) =
        planted.input().read(&TopicOptions::default(), &mut Vec::new(), Progress::silent()).unwrap();
    // Some documents get several matches, wrong ones among them.
    pairs.known.extend((0..20).map(|right| (right % 3, right + 100)));
    for form in [variational::Form::CrossSource, variational::Form::Relational] {
        let bounds = variational::fit(&Problem::new(&corpus, &pairs).0, form, 7, 0, Progress::silent()).bounds;
        assert!(bounds.windows(2).all(|pair| pair[1] >= pair[0] - 1e-6 * pair[0].abs()), "{bounds:?}");
        assert!(bounds[bounds.len() - 1] > bounds[0] + 100.0);
    }
}

#[test]
fn the_blend_learns_a_translation_and_ranks_both_ways_and_for_new_text() {
    let planted = Planted::new(4);
    let model = planted.fit(Method::Blend);
    for (side, own, other) in [(Side::Left, 'l', 'r'), (Side::Right, 'r', 'l')] {
        let options = MatchOptions { side: Some(side), top: Some(3) };
        let is_found = |pair: &usize| {
            let matches = model.matches(&format!("{own}{pair}"), &options).unwrap().matches;
            matches.iter().any(|found| found.document.id == format!("{other}{pair}"))
        };
        assert!((KNOWN..PAIRS).filter(is_found).count() >= 45, "from {side:?}");
    }
    let found = model.matches("l3x1 l3x2 l3x3 l3x4", &MatchOptions::default()).unwrap();
    for found in &found.matches {
        assert_eq!(subject(&found.right_id), 3);
        assert!((found.signals.iter().map(|signal| signal.contribution).sum::<f32>() - found.score).abs() < 1e-3);
        assert!(found.document.text.iter().any(|span| span.is_marked) && found.topics[0].title.contains("3x"));
    }
    assert_eq!(found.matches.len(), 10);
}

#[test]
fn a_few_known_matches_do_not_let_vague_titles_outweigh_long_texts() {
    let mut rng = seeded(1);
    // By Zipf's law. A pair shares only a few words of its own; its title and the rest tell no more than its subject.
    let mut phrase = |prefix: &str, words: f32, length: usize| -> String {
        (0..length).map(|_| format!("{prefix}x{} ", (3.0 * (1.0 + words / 3.0).powf(rng.random())) as u32)).collect()
    };
    let [left, right] = [(); 2].map(|()| {
        let row = |pair: usize| {
            let subject = format!("s{}", pair % 17);
            let parts = [phrase("c", 5000.0, 1000), phrase(&subject, 200.0, 750), phrase(&format!("p{pair}"), 12.0, 4)];
            [pair.to_string(), phrase(&subject, 200.0, 4), parts.concat()]
        };
        Table::from_rows(["id", "title", "text"], (0..300).map(row))
    });
    let known = Table::from_rows(["left_id", "right_id"], (0..60).map(|pair| [pair.to_string(), pair.to_string()]));
    let [by_text, learned] = [None, Some(&known)].map(|known| {
        let input = TopicInput { left: &left, right: Some(&right), known, facts: None };
        let best = match_documents(input, &TopicOptions::default(), 1, Progress::silent()).unwrap().matches;
        best[60..].iter().filter(|found| found.left_id == found.right_id).count()
    });
    assert!(by_text > 20 && learned * 10 >= by_text * 9, "{learned} against {by_text}");
}

#[test]
fn one_to_one_offers_only_free_documents_and_accepts_the_true_pairs() {
    let options = TopicOptions { one_to_one: Some(true), ..Default::default() };
    let matches = match_documents(Planted::new(5).input(), &options, 20, Progress::silent()).unwrap().matches;
    let number = |id: &str| id[1..].parse::<usize>().unwrap();
    assert!(matches.iter().all(|found| number(&found.left_id) >= KNOWN && number(&found.right_id) >= KNOWN));
    assert!(matches.windows(2).all(|pair| pair[1].rank == 1 || pair[1].score <= pair[0].score));
    let accepted: Vec<_> = matches.iter().filter(|found| found.accepted == Some(true)).collect();
    let right = accepted.iter().filter(|found| number(&found.left_id) == number(&found.right_id)).count();
    assert!(right >= 45 && accepted.len() <= right + 6, "{right} of {}", accepted.len());
}

#[test]
fn the_order_of_rows_changes_nothing() {
    let planted = Planted::new(6);
    let shuffled = |table: &Table| {
        let mut rows: Vec<usize> = (0..table.row_count()).collect();
        rows.shuffle(&mut seeded(1));
        Table::from_rows(table.columns(), rows.into_iter().map(|row| table.row(row)))
    };
    let other =
        Planted { left: shuffled(&planted.left), right: shuffled(&planted.right), known: shuffled(&planted.known) };
    let [first, second] = [planted, other].map(|planted| {
        let model = planted.fit(Method::Blend);
        let mut matches = all_matches(&model, 5);
        matches.sort_by(|a, b| a.left_id.cmp(&b.left_id));
        (model.overview(), matches)
    });
    assert_eq!(first, second);
}

#[test]
fn a_saved_model_gives_the_same_answers_whole_or_in_two_parts() {
    for method in [Method::Blend, Method::Cst] {
        let model = Planted::new(7).fit(method);
        let mut in_parts = TopicModel::from_bytes(&model.summary_bytes()).unwrap();
        assert_eq!(in_parts.matches("l1", &MatchOptions::default()).unwrap_err().code, ErrorCode::InvalidModel);
        in_parts.load_documents(&model.document_bytes().unwrap()).unwrap();
        for reopened in [TopicModel::from_bytes(&model.to_bytes()).unwrap(), in_parts] {
            assert_eq!(all_matches(&reopened, 5), all_matches(&model, 5));
            assert_eq!(reopened.infer("l1x1 l2x2", Side::Left), model.infer("l1x1 l2x2", Side::Left));
            assert_eq!(reopened.to_bytes(), model.to_bytes());
        }
    }
    let mut model = Planted::new(7).fit(Method::Blend);
    let foreign = Planted::new(8).fit(Method::Blend).document_bytes().unwrap();
    assert!(model.load_documents(&foreign).unwrap_err().message.contains("another model"));
}

#[test]
fn a_model_of_the_first_format_still_gives_its_answers() {
    let model = TopicModel::from_bytes(include_bytes!("../../tests/files/topics-1.xmatch")).unwrap();
    let found = model.matches("kettle", &MatchOptions::default()).unwrap();
    assert_eq!((found.known[0].id.as_str(), found.matches[0].right_id.as_str()), ("P2", "P3"));
    assert_eq!(found.matches[0].document.text.iter().map(|span| &*span.text).collect::<String>(), "A steam valve");
    let topic = model.infer("steam sensor", Side::Left).topics[0].id;
    let options = CompareOptions { topics: Some(vec![topic]), axes: None };
    let groups = model.compare(&["Quillon", "Tessel"], &options).unwrap().groups;
    assert_eq!((groups[0].counts[0], groups[1].counts[0], groups[0].group.last_year), (2, 0, Some(2013)));
}

#[test]
fn every_score_and_share_is_finite_whatever_the_documents() {
    let pieces = ["kettle", "kettles", "steam", "the", "7", "车架", "…", "", "valve valve valve", "é"];
    let mut rng = seeded(12);
    for round in 0..90 {
        let mut side = || {
            let rows = (0..rng.random_range(1..12)).map(|id| {
                let text: Vec<&str> = (0..rng.random_range(0..5)).map(|_| pieces[rng.random_range(0..10)]).collect();
                [id.to_string(), text.join(" "), format!("g{}", id % 2), rng.random_range(0..12).to_string()]
            });
            Table::from_rows(["id", "text", "group", "links"], rows)
        };
        let (left, right) = (side(), side());
        let pairs = (0..round).map(|_| [&left, &right].map(|side| rng.random_range(0..side.row_count()).to_string()));
        let known = Table::from_rows(["left_id", "right_id"], pairs);
        let method = Some([Method::Blend, Method::Cst, Method::CstVem][round % 3]);
        let options = TopicOptions { method, one_to_one: Some(round % 4 == 0), ..Default::default() };
        let input = TopicInput { left: &left, right: Some(&right), known: Some(&known), facts: None };
        let model = match TopicModel::fit(input, &options, Progress::silent()) {
            Ok(model) => model,
            Err(error) if error.code == ErrorCode::EmptyInput => continue,
            Err(error) => panic!("{error}"),
        };
        let (matches, topics) = (all_matches(&model, 5), model.infer("steam kettle", Side::Right).topics);
        let mut figures = matches.iter().map(|found| found.score).chain(topics.iter().map(|topic| topic.share));
        assert!(figures.all(f32::is_finite), "round {round}");
        assert_eq!(all_matches(&TopicModel::from_bytes(&model.to_bytes()).unwrap(), 5), matches, "round {round}");
    }
}

#[test]
fn a_damaged_model_without_a_checksum_is_refused_or_works_but_never_panics() {
    let bytes = include_bytes!("../../tests/files/topics-1.xmatch").to_vec();
    let mut rng = seeded(9);
    let mut refused = 0;
    for _ in 0..3000 {
        let mut damaged = bytes.clone();
        damaged[rng.random_range(0..bytes.len())] = *b"0179\x00\x7f\xff".get(rng.random_range(0..7)).unwrap();
        let Ok(model) = TopicModel::from_bytes(&damaged) else {
            refused += 1;
            continue;
        };
        _ = (model.matches("steam", &MatchOptions::default()), model.compare(&["Tessel"], &CompareOptions::default()));
        _ = (model.list_documents(&DocumentFilter::default()), model.match_all(2, Progress::silent()));
    }
    assert!(refused > 1000);
}

#[test]
fn a_published_model_holds_no_text_until_it_is_attached() {
    let table =
        Table::from_rows(["id", "title", "text"], [["a", "Secret plan", "red kettle boils"], ["b", "", "red kettle"]]);
    let mut model =
        fit_unlabelled(&table, None, &TopicOptions::default()).unwrap().without_text(Progress::silent()).unwrap();
    let written = String::from_utf8_lossy(&model.to_bytes()).into_owned();
    assert!(!written.contains("Secret plan") && !written.contains("red kettle"));
    model.attach_text(Side::Left, &table).unwrap();
    assert_eq!(model.matches("b", &MatchOptions::default()).unwrap().matches[0].document.title, "Secret plan");
}

#[test]
fn groups_are_compared_on_the_topics_that_set_them_apart() {
    let planted = Planted::new(10);
    let facts = Table::from_rows(["Founded", "Firm"], [["1901", "ACME"]]);
    let options = TopicOptions { topics: Some(SUBJECTS), ..Default::default() };
    let model =
        TopicModel::fit(TopicInput { facts: Some(&facts), ..planted.input() }, &options, Progress::silent()).unwrap();
    let Comparison { axes, groups } =
        model.compare(&["acme", "Borealis"], &CompareOptions { axes: Some(4), topics: None }).unwrap();
    let [acme, borealis] = &groups[..] else { panic!("two groups") };
    assert_eq!((acme.group.documents, acme.group.first_year, acme.group.last_year), (60, Some(2000), Some(2002)));
    assert_eq!(acme.group.facts, [Fact { name: "Founded".into(), value: "1901".into() }]);
    assert_eq!(acme.rivals[0].name, "Borealis");
    for (axis, topic) in axes.iter().enumerate() {
        // Acme writes about two subjects and Borealis about three, and a tenth of all words are noise.
        let (leader, share) = if axis < 2 { (acme, 0.47) } else { (borealis, 0.32) };
        assert!((leader.shares[axis] - share).abs() < 0.04, "{:?}", leader.shares);
        let filter =
            DocumentFilter { group: Some(leader.group.name.clone()), topic: Some(topic.id), ..Default::default() };
        assert_eq!(model.list_documents(&filter).unwrap().total, leader.counts[axis] as usize);
        assert_eq!(leader.years.iter().map(|year| year.counts[axis]).sum::<u32>(), leader.counts[axis]);
    }
    assert_eq!(model.compare(&["Nobody"], &CompareOptions::default()).unwrap_err().code, ErrorCode::NotFound);
}

#[test]
fn answers_leave_the_list_and_move_what_is_like_them() {
    let left = documents(&[["query", "jaguar speed"]]);
    let right = documents(&[
        ["car", "jaguar speed engine gearbox"],
        ["cat", "jaguar speed jungle prey claws"],
        ["other car", "jaguar engine gearbox"],
        ["other cat", "jaguar jungle prey claws"],
        ["boat", "speed hull rudder keel mast"],
    ]);
    let mut model = fit_unlabelled(&left, Some(&right), &TopicOptions::default()).unwrap();
    let mut ranked_after = |id: &str, label| {
        model
            .answer(&[KnownMatch { left_id: "query".into(), right_id: id.into(), label }], Progress::silent())
            .unwrap();
        all_matches(&model, 9).into_iter().map(|found| found.right_id).collect::<Vec<_>>()
    };
    assert_eq!(ranked_after("cat", None)[..4], ["car", "cat", "other car", "other cat"]);
    assert_eq!(ranked_after("cat", Some(true))[..3], ["car", "other cat", "other car"]);
    ranked_after("cat", None);
    assert_eq!(ranked_after("other car", Some(false)), ["car", "cat", "boat", "other cat"]);
}

#[test]
fn empty_documents_match_nothing_and_are_listed() {
    let left = documents(&[["lamp", "A reading lamp with a dimmer"], ["blank", " "], ["filler", "it is of the"]]);
    let right = documents(&[
        ["dots", "…!?"],
        ["same filler", "it is of the"],
        ["dimmer", "Dimmers for lamps"],
        ["oar", "An oar"],
    ]);
    for method in [Method::Blend, Method::Cst, Method::CstVem] {
        let model =
            fit_unlabelled(&left, Some(&right), &TopicOptions { method: Some(method), ..Default::default() }).unwrap();
        let overview = model.overview();
        assert_eq!(best_pairs(&model), ["lamp-dimmer"]);
        assert!(
            all_matches(&model, 9)
                .iter()
                .all(|found| found.score.is_finite() && ["dimmer", "oar"].contains(&&*found.right_id))
        );
        assert_eq!(overview.collections[0].empty_ids, ["blank", "filler"]);
        assert!(
            overview.notes[1].contains("dots, same filler")
                && overview.topics.iter().all(|topic| !topic.title.is_empty())
        );
    }
    let error = fit_unlabelled(&documents(&[["a", "the"]]), Some(&right), &TopicOptions::default()).err().unwrap();
    assert_eq!(error.code, ErrorCode::EmptyInput);
}

#[test]
fn chinese_and_accented_text_is_matched_and_keeps_its_spelling() {
    let left = documents(&[["雨伞", "这把雨伞的伞骨很结实，可以抵抗大风。"], ["crêpe", "Poêle à crêpes légère"]]);
    let right = documents(&[
        ["pan", "POELE A CREPES"],
        ["umbrella", "一种抵抗大风的雨伞伞骨结构。"],
        ["pen", "一种钢笔的笔尖。"],
    ]);
    let model = fit_unlabelled(&left, Some(&right), &TopicOptions::default()).unwrap();
    assert_eq!(best_pairs(&model), ["雨伞-umbrella", "crêpe-pan"]);
    let terms: Vec<String> =
        model.overview().topics.into_iter().flat_map(|topic| [topic.left_terms, topic.right_terms].concat()).collect();
    assert!(terms.iter().any(|term| term == "雨伞") && terms.iter().any(|term| term == "légère"));
    assert!(terms.iter().all(|term| term.chars().count() <= 6 && !term.contains('的')), "{terms:?}");
    let spans = &model.matches("雨伞", &MatchOptions::default()).unwrap().matches[0].document.text;
    assert_eq!(spans.iter().map(|span| span.text.as_str()).collect::<String>(), right.cell(1, 1));
}

#[test]
fn boilerplate_and_the_users_stop_words_stay_out_of_topics() {
    let table = documents(&[
        ["a", "A method wherein Acme widgets brew coffee"],
        ["b", "Methods comprising an Acme widget that grinds coffee"],
    ]);
    let options = TopicOptions { stop_words: Some(vec!["ACME".into(), "widgets".into()]), ..Default::default() };
    let mut terms: Vec<_> = fit_unlabelled(&table, None, &options)
        .unwrap()
        .overview()
        .topics
        .into_iter()
        .flat_map(|topic| topic.left_terms)
        .collect();
    terms.sort();
    terms.dedup();
    assert_eq!(terms, ["brew", "coffee", "grinds"]);
}

#[test]
fn one_collection_is_matched_with_itself_but_no_document_with_itself() {
    let table = documents(&[["a", "red kettle"], ["b", "red kettle lid"], ["c", "kettle lid hinge"]]);
    let known = Table::from_rows(["left_id", "right_id"], [["c", "b"]]);
    for right in [None, Some(&table)] {
        let input = TopicInput { left: &table, right, known: Some(&known), facts: None };
        let model = TopicModel::fit(input, &TopicOptions::default(), Progress::silent()).unwrap();
        assert_eq!(best_pairs(&model), ["a-b", "b-a", "c-a"]);
        assert_eq!(model.overview().notes[0].starts_with("Both sides hold the same"), right.is_some());
    }
}

#[test]
fn known_matches_in_the_wrong_order_are_an_error_and_a_few_strangers_a_note() {
    let mut planted = Planted::new(11);
    planted.known.push_row(["l1", "nobody"]);
    assert!(planted.fit(Method::Blend).overview().notes[0].contains("l1 with nobody"));
    let swapped = TopicInput { left: &planted.right, right: Some(&planted.left), ..planted.input() };
    let error = match_documents(swapped, &TopicOptions::default(), 1, Progress::silent()).unwrap_err();
    assert!(error.message.contains("check the ids and their order"));
}

#[test]
fn a_handful_of_documents_gives_topics_that_keep_their_subjects_apart() {
    let left = documents(&[["kettle", "boils water steam sensor"], ["bicycle", "folds hinged steel frame"]]);
    let right = documents(&[["a", "hinged frame folds"], ["b", "steam sensor boils water"], ["c", "steam valve"]]);
    for seed in 0..8 {
        let options = TopicOptions { topics: Some(2), seed: Some(Seed::Number(seed)), ..Default::default() };
        for topic in fit_unlabelled(&left, Some(&right), &options).unwrap().overview().topics {
            let terms = [topic.left_terms, topic.right_terms].concat();
            let has = |word: &str| terms.iter().any(|term| term == word);
            assert!(has("steam") == has("water") && has("steam") != has("frame"), "seed {seed}: {terms:?}");
        }
    }
}

#[cfg(feature = "threads")]
#[test]
fn the_number_of_threads_changes_nothing() {
    let planted = Planted::new(13);
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| planted.fit(Method::Blend).to_bytes())
    });
    assert!(one == three);
}

#[test]
fn shortlists_in_a_large_collection_find_what_scoring_every_candidate_finds() {
    let mut rng = seeded(14);
    let mut side = |count: usize| {
        let row = |id: usize| {
            let own = (0..6).map(|_| format!("s{}x{} ", id % 300, rng.random_range(0..12))).collect::<String>();
            let common = (0..8).map(|_| format!("c{} ", rng.random_range(0..20))).collect::<String>();
            [id.to_string(), own + &common, format!("g{}", id % 7), (id / 3).to_string()]
        };
        Table::from_rows(["id", "text", "group", "links"], (0..count).map(row))
    };
    let (left, right) = (side(1100), side(4200));
    // The first document has more matches than a shortlist could spare.
    let pairs = (0..200).map(|pair| [pair, pair + 300]).chain((1..40).map(|pair| [0, pair * 100]));
    let known = Table::from_rows(["left_id", "right_id"], pairs.map(|pair| pair.map(|id: usize| id.to_string())));
    for (method, known) in [(Method::Blend, None), (Method::Blend, Some(&known)), (Method::Cst, Some(&known))] {
        let options = TopicOptions { method: Some(method), topics: Some(40), ..Default::default() };
        let input = TopicInput { left: &left, right: Some(&right), known, facts: None };
        let model = TopicModel::fit(input, &options, Progress::silent()).unwrap();
        let (shortlisted, mut same) = (all_matches(&model, 5), 0);
        assert_eq!(shortlisted.len(), 5 * 1100);
        for found in shortlisted.chunks(5).step_by(10) {
            let exact = model.matches(&found[0].left_id, &MatchOptions { side: None, top: Some(5) }).unwrap().matches;
            same += found.iter().filter(|found| exact.iter().any(|exact| exact.right_id == found.right_id)).count();
            assert!((found[0].score / exact[0].score - 1.0).abs() < 0.25, "{:?} against {}", found[0], exact[0].score);
        }
        assert!(same >= 5 * 110 * 95 / 100, "{method:?}: {same}");
    }
}
