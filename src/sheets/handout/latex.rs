//! A handout in LaTeX. It needs only packages that every installation has.

use super::{Heading, Medium};
use crate::language::eval::{Value, display};
use crate::language::render::{Notation, Writer, latex};
use crate::platform::budget::Computed;
use crate::teaching::explain::Explanation;
use crate::theory::short::Engine;
use itertools::Itertools;

/// `\fitted` shrinks what would be too wide or too tall for the page.
const PREAMBLE: &str = r"\documentclass[11pt]{article}
\usepackage[a4paper,margin=2.2cm]{geometry}
\usepackage{tikz}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\raggedright\raggedbottom
\newsavebox{\figurebox}
\newcommand{\fitted}[1]{\sbox{\figurebox}{#1}%
  \ifdim\wd\figurebox>\linewidth\sbox{\figurebox}{\resizebox{\linewidth}{!}{\usebox{\figurebox}}}\fi
  \ifdim\dimexpr\ht\figurebox+\dp\figurebox>0.6\textheight
    \sbox{\figurebox}{\resizebox*{!}{0.6\textheight}{\usebox{\figurebox}}}\fi
  \usebox{\figurebox}}
\begin{document}
";

/// A line may break after so many characters of a word.
const LONGEST_WORD: usize = 24;

pub struct Latex;

impl Medium for Latex {
    fn text(&self, text: &str) -> String {
        let word = |word: &str| {
            word.chars()
                .chunks(LONGEST_WORD)
                .into_iter()
                .map(|piece| latex::text(&piece.collect::<String>()))
                .join(r"\allowbreak{}")
        };
        text.split(' ').map(word).join(" ")
    }

    fn code(&self, code: &str) -> String {
        format!(r"\texttt{{{}}}", self.text(code))
    }

    fn listing(&self, lines: &[&str]) -> String {
        let line = |line: &&str| format!(r"\mbox{{}}{}", self.text(&line.replace('\t', "    ")).replace("  ", r"\ \ "));
        format!("{{\\ttfamily\\small\\frenchspacing {}\\par}}\n\n", lines.iter().map(line).join("\\newline\n"))
    }

    fn heading(&self, Heading { title, student, total, has_solutions }: &Heading) -> String {
        let name = match student {
            Some(student) => self.text(student),
            None if *has_solutions => String::new(),
            None => r"Name: \rule[-0.4ex]{7cm}{0.4pt}".into(),
        };
        let (title, solutions) = (self.text(title), if *has_solutions { " (solutions)" } else { "" });
        let total = total.map_or(String::new(), |total| format!("Total: {}", total.in_words()));
        format!(
            "\\clearpage\\setcounter{{page}}{{1}}\n{{\\Large\\bfseries {title}{solutions}\\par}}\n\\medskip\\mbox{{}}{name}\\hfill {total}\\par\\medskip\n\n"
        )
    }

    fn notation(&self) -> Notation {
        Notation::Latex
    }

    fn formula(&self, write: &dyn Fn(Notation) -> Computed<String>) -> Computed<String> {
        Ok(format!("${}$", latex::breakable(&write(Notation::Latex)?)))
    }

    fn strong(&self, words: &str) -> String {
        format!(r"\textbf{{{words}}}")
    }

    fn paragraph(&self, words: &str) -> String {
        format!("{words}\n\n")
    }

    fn item(&self, words: &str) -> String {
        format!("{{\\parskip=0.2em\\hangindent=2em\\makebox[2em]{{\\textbullet}}{words}\\par}}\n\n")
    }

    fn figure(&self, engine: &Engine, figure: &Value) -> Computed<String> {
        let latex = Writer::text_of(engine, Notation::Latex, |writer| display::write_result(writer, figure))?;
        Ok(match figure.as_object::<Explanation>() {
            Some(_) => format!("{{\\small\\parskip=0pt {latex}}}\n\n"),
            None => format!("\\fitted{{{}}}\\hspace{{2em}}\n", latex.trim_end()),
        })
    }

    fn question(&self, label: &str, points: Option<&str>, claim: &str, pictures: &[String], room: usize) -> String {
        let points = points.map_or(String::new(), |points| format!("\\hfill\\mbox{{[{points}]}}"));
        let top = if label.is_empty() {
            String::new()
        } else {
            format!("\\pagebreak[1]\\medskip {label}{points}\\par\\nopagebreak\n")
        };
        let pictures = if pictures.is_empty() {
            String::new()
        } else {
            format!("\\nopagebreak{{\\lineskip=1em\n{}\\par}}\n", pictures.concat())
        };
        // Room at the foot of a page would be lost, so it is a line of its own that is kept with the question.
        let room = if room == 0 {
            String::new()
        } else {
            format!("\\nopagebreak\\rule{{0pt}}{{{room}\\baselineskip}}\\par\n")
        };
        format!("\\par {top}{claim}\\par\n{pictures}{room}\n")
    }

    fn document(&self, _: &str, parts: &[String]) -> String {
        latex::within_line_limit(&format!("{PREAMBLE}{}\\end{{document}}\n", parts.concat())).into()
    }
}
