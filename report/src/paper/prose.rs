//! `///` documentation, which is Markdown, cut down to what is safe to print.
//!
//! Both writers start from this, and never from the author's text, so neither can pass on raw HTML,
//! a picture that must be fetched, or a link that runs a script.

use maud::{Markup, html};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

use super::markdown::{escaped, paragraph};
use crate::plain;

/// The paragraphs of some documentation, read from Markdown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Prose(Vec<Paragraph>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Paragraph {
    /// For an item of a list: `-`, or `3.`.
    marker: Option<String>,
    runs: Vec<Run>,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Run {
    text: String,
    style: Style,
}

#[derive(Clone, Debug, Default, PartialEq)]
struct Style {
    is_strong: bool,
    is_emphatic: bool,
    is_code: bool,
    link: Option<String>,
}

fn is_safe(link: &str) -> bool {
    let is_plain = |c: char| !c.is_whitespace() && !c.is_control() && !"<>\\|".contains(c);
    ["https://", "http://", "mailto:"].iter().any(|scheme| link.starts_with(scheme))
        && link.chars().all(is_plain)
}

#[derive(Default)]
struct Reader {
    done: Vec<Paragraph>,
    current: Paragraph,
    /// The style inside each tag that is open.
    styles: Vec<Style>,
    /// The next number of each list that is open.
    lists: Vec<Option<u64>>,
}

impl Reader {
    fn style(&self) -> Style {
        self.styles.last().cloned().unwrap_or_default()
    }

    fn add(&mut self, text: &str, style: Style) {
        match self.current.runs.last_mut() {
            Some(last) if last.style == style && !style.is_code => last.text += text,
            _ => self.current.runs.push(Run { text: text.to_owned(), style }),
        }
    }

    fn end_paragraph(&mut self) {
        if !self.current.runs.is_empty() {
            self.done.push(std::mem::take(&mut self.current));
        }
    }

    fn open(&mut self, tag: Tag) {
        let mut style = self.style();
        match tag {
            Tag::Strong | Tag::Heading { .. } => style.is_strong = true,
            Tag::Emphasis => style.is_emphatic = true,
            Tag::Link { dest_url, .. } => {
                style.link = is_safe(&dest_url).then(|| dest_url.to_string())
            }
            Tag::List(first) => self.lists.push(first),
            Tag::Item => {
                self.end_paragraph();
                let number = self.lists.last_mut().and_then(Option::as_mut);
                let number = number.map(|next| std::mem::replace(next, *next + 1));
                self.current.marker = Some(number.map_or("-".to_owned(), |n| format!("{n}.")));
            }
            _ => {}
        }
        self.styles.push(style);
    }

    fn close(&mut self, tag: TagEnd) {
        self.styles.pop();
        match tag {
            TagEnd::Strong | TagEnd::Emphasis | TagEnd::Link | TagEnd::Image => {}
            TagEnd::List(_) => drop(self.lists.pop()),
            _ => self.end_paragraph(),
        }
    }
}

impl Prose {
    pub fn read(docs: &str) -> Self {
        let mut reader = Reader::default();
        for event in Parser::new(docs) {
            match event {
                Event::Start(tag) => reader.open(tag),
                Event::End(tag) => reader.close(tag),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    reader.add(&text, reader.style())
                }
                Event::Code(code) => reader.add(&code, Style { is_code: true, ..reader.style() }),
                Event::SoftBreak | Event::HardBreak => reader.add(" ", reader.style()),
                _ => {}
            }
        }
        Self(reader.done)
    }

    /// One paragraph, in which nothing is taken for Markdown.
    pub fn of_text(text: &str) -> Self {
        let runs = vec![Run { text: text.to_owned(), style: Style::default() }];
        Self(vec![Paragraph { marker: None, runs }])
    }

    /// With its ordinary text passed through `text`, and what was in backticks through `code`.
    pub fn reworded(
        mut self,
        text: impl Fn(&str) -> String,
        code: impl Fn(&str) -> String,
    ) -> Self {
        for run in self.0.iter_mut().flat_map(|paragraph| &mut paragraph.runs) {
            run.text = if run.style.is_code { code(&run.text) } else { text(&run.text) };
        }
        self
    }

    pub fn then(mut self, more: Prose) -> Self {
        self.0.extend(more.0);
        self
    }

    /// Without the paragraphs that `other` has too.
    pub fn without(mut self, other: &Prose) -> Self {
        self.0.retain(|paragraph| !other.0.contains(paragraph));
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn html(&self) -> Markup {
        html! {
            @for Paragraph { marker, runs } in &self.0 {
                p.item[marker.is_some()] {
                    @if let Some(marker) = marker { (marker.replace('-', "•")) " " }
                    @for run in runs { (run.html()) }
                }
                " "
            }
        }
    }

    /// Each paragraph, on a line of its own.
    pub fn markdown(&self) -> Vec<String> {
        let line = |Paragraph { marker, runs }: &Paragraph| {
            let text = paragraph(&runs.iter().map(Run::markdown).collect::<String>());
            marker.iter().map(String::as_str).chain([text.trim_end()]).collect::<Vec<_>>().join(" ")
        };
        self.0.iter().map(line).collect()
    }
}

impl Run {
    fn html(&self) -> Markup {
        let Style { is_strong, is_emphatic, is_code, link } = &self.style;
        let mut run = html! { (plain(&self.text)) };
        if *is_emphatic || *is_code {
            run = html! { i { (run) } };
        }
        if *is_strong {
            run = html! { b { (run) } };
        }
        // A page may be shown in a frame, which following a link must not replace.
        html! {
            @if let Some(link) = link {
                a href=(link) target="_blank" rel="noopener noreferrer" { (run) }
            } @else {
                (run)
            }
        }
    }

    fn markdown(&self) -> String {
        let Style { is_strong, is_emphatic, is_code, link } = &self.style;
        // Stars count only if they touch the words.
        let text = escaped(&self.text);
        let words = text.trim();
        let stars = usize::from(*is_emphatic || *is_code);
        if words.is_empty() {
            return text;
        }
        let stars = "*".repeat(stars + 2 * usize::from(*is_strong));
        let styled = match link {
            Some(link) => format!("[{stars}{words}{stars}](<{link}>)"),
            None => format!("{stars}{words}{stars}"),
        };
        text.replacen(words, &styled, 1)
    }
}
