//! Every kind of request, with its type, the type of its answer, and the function that answers it.

use enfilade_editor::{Completion, FileDiagnostic, Hover, Location, TextEdit};
use enfilade_tasks::revision::Revised;
use enfilade_tasks::work::Diagnostics;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::battle::messages::{Act, Battle, BeginRequest, ChoiceOption, Reach};
use crate::catalogue::{Catalogue, Description, StartRequest};
use crate::charts::{AllCharts, ChartRequest};
use crate::editing::{CursorRequest, ExampleResult, ExamplesRequest, RenameRequest};
use crate::errors::{bad_request, error_text};
use crate::files::{EncodedFile, FileRequest, UserFiles};
use crate::import::{ImportRequest, Reading};
use crate::layout::{MapRequest, Plan};
use crate::odds::{Odds, OddsRequest, RollRequest, RollResult};
use crate::playtest::figures::{Figure, figures};
use crate::playtest::{Feed, HelpRequest, PlaytestRequest, Standing};
use crate::reports::{CompareRequest, Comparison, PrintRequest};
use crate::suggest::SuggestRequest;
use crate::{battle, catalogue, charts, editing, import, layout, odds, playtest, reports, suggest};

macro_rules! requests {
    ($($kind:ident: $request:ty => $answer:ty = $handler:expr;)*) => {
        /// For each kind of request, the type of the request and the type of its answer.
        #[cfg(test)]
        #[derive(ts_rs::TS)]
        #[expect(dead_code, reason = "only its TypeScript declaration is used")]
        pub struct Requests {
            $($kind: ($request, $answer),)*
        }

        fn answer(kind: &str, request: &str, user_files: &UserFiles) -> Result<String, Diagnostics> {
            match kind {
                $(stringify!($kind) => {
                    let handler: fn(&UserFiles, $request) -> Result<$answer, Diagnostics> = $handler;
                    Ok(Reply::Answer(handler(user_files, read(request)?)?).json())
                })*
                _ => Err(bad_request(format!("There is no request called `{kind}`"))),
            }
        }
    };
}

requests! {
    catalogue: () => Catalogue = |files, ()| Ok(catalogue::catalogue(files));
    describe: FileRequest => Description = catalogue::describe;
    start: StartRequest => String = catalogue::start;
    decode: EncodedFile => String = |_, file| catalogue::decode(file);

    text: FileRequest => Option<String> = editing::text;
    diagnostics: FileRequest => Vec<FileDiagnostic> = editing::diagnostics;
    formatting: FileRequest => Option<TextEdit> = editing::formatting;
    rename: RenameRequest => Revised = editing::rename;
    completions: CursorRequest => Vec<Completion> = editing::completions;
    hover: CursorRequest => Option<Hover> = editing::hover;
    definition: CursorRequest => Option<Location> = editing::definition;
    examples: ExamplesRequest => Vec<ExampleResult> = editing::examples;

    suggest: SuggestRequest => Option<String> = suggest::suggest;
    odds: OddsRequest => Odds = odds::odds;
    roll: RollRequest => RollResult = odds::roll;
    compare: CompareRequest => Comparison = reports::compare;
    print: PrintRequest => String = reports::print;

    charts: FileRequest => AllCharts = charts::charts;
    edit_chart: ChartRequest => Revised = charts::edit;
    import: ImportRequest => Reading = import::import;
    plan: FileRequest => Plan = layout::plan;
    edit_map: MapRequest => (Revised, Plan) = layout::edit;

    figures: FileRequest => Vec<Figure> = figures;
    lead: PlaytestRequest => Standing = playtest::lead;
    feed: Feed => Standing = |_, feed| playtest::feed(feed);
    help: HelpRequest => String = playtest::help;

    begin: BeginRequest => Battle = battle::begin;
    resume: EncodedFile => Battle = |_, save| battle::resume(save);
    act: Act => Battle = |_, act| battle::act(act);
    account: () => String = |_, ()| battle::account();
    probe: [f64; 2] => ChoiceOption = |_, at| battle::options::probe(at);
    reach: () => Reach = |_, ()| battle::options::reach();
    outlook: usize => Option<String> = |_, place| battle::options::outlook(place);
}

/// What the engine sends back: the answer to a request, or the text of what went wrong.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Reply<T> {
    Answer(T),
    Problem(String),
}

impl<T: Serialize> Reply<T> {
    fn json(&self) -> String {
        serde_json::to_string(self).expect("no answer has a map whose keys are not text")
    }
}

/// The [`Reply`] to a request, in JSON.
pub fn reply(kind: &str, request: &str, user_files: &str) -> String {
    let answered = read(user_files).and_then(|user_files| answer(kind, request, &user_files));
    answered.unwrap_or_else(|problem| Reply::<()>::Problem(error_text(&problem)).json())
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, Diagnostics> {
    serde_json::from_str(json).map_err(|error| bad_request(format!("I cannot read that: {error}")))
}
