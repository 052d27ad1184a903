// Written by `npm run types`, from `engine/src/protocol.rs`.

export type Task = { "type": "tokens", text: string, } | { "type": "unfinished", text: string, } | { "type": "entries", name: string, } | { "type": "decode", name: string, } | { "type": "run", text: string, lines: Array<string>, } | { "type": "replay", text: string, lines: Array<string>, } | { "type": "forget", names: Array<string>, } | { "type": "reset" } | { "type": "preview", text: string, } | { "type": "complete", before: string, } | { "type": "help", word: string, } | { "type": "view", subject: Subject, most: number, } | { "type": "pointed", code: string, summand: number, spot: string, } | { "type": "measure", code: string, measure: string, isMisere: boolean, } | { "type": "prospects", code: string, isMisere: boolean, } | { "type": "best", code: string, mover: Mover, isMisere: boolean, } | { "type": "likely", code: string, mover: Mover, isMisere: boolean, } | { "type": "exercise", sheet: SheetText, } | { "type": "mark", sheet: SheetText, answers: Array<string>, hidesAnswers: boolean, } | { "type": "fill", sheet: SheetText, answers: Array<string>, } | { "type": "answers", sheet: string, submission: string, };

export type Done = { "type": "tokens", "value": Array<[number, number, string, [number, number] | null]> } | { "type": "unfinished", "value": boolean } | { "type": "entries", "value": Array<string> } | { "type": "decode", "value": string } | { "type": "run", "value": { prompt: string | null, trace: Trace, resets: boolean, } } | { "type": "replay", "value": null } | { "type": "forget", "value": null } | { "type": "reset", "value": null } | { "type": "preview", "value": string | null } | { "type": "complete", "value": { from: number, candidates: Array<[string, string]>, } } | { "type": "help", "value": string | null } | { "type": "view", "value": View } | { "type": "pointed", "value": [Array<Choice>, Array<Choice>] } | { "type": "measure", "value": Shown } | { "type": "prospects", "value": [Prospect, Prospect] } | { "type": "best", "value": Choice | null } | { "type": "likely", "value": Choice | null } | { "type": "exercise", "value": Exercise } | { "type": "mark", "value": Marked } | { "type": "fill", "value": string } | { "type": "answers", "value": Filled };

export type Output = { "kind": "result" } & Shown | { "kind": "print", text: string, } | { "kind": "check", verdict: Verdict, label: string | null, details: string, } | { "kind": "fault" } & Fault;

export type Shown = { text: string, unicode: string, latex: string, html: string | null, svg: string | null, csv: string | null, valueKind: string, isShortened: boolean, };

export type Fault = { cause: Cause, message: string, help: string | null, report: string, 
/**
 * Where it is in the text that was run, if it is there.
 */
extent: [number, number] | null, };

export type SheetText = { name: string, text: string, student: string | null, 
/**
 * Changes when a file that it may import does.
 */
files: string, };

export type Cause = "doubt" | "input" | "limit" | "interrupted" | "unanswered";

export type Error = { cause: Cause, message: string, help: string | null, line?: number };

export type Verdict = "passed" | "failed" | "unanswered";

export type Trace = { 
/**
 * The names whose earlier values it may have used, or whose lack of a value.
 */
read: Array<string>, 
/**
 * The names that it gave values, with `ans` if it had a result.
 */
bound: Array<string>, 
/**
 * The names that a statement had changed when a limit or a stop cut it short. No replay brings those values back.
 */
unfinished: Array<string>, 
/**
 * How many bytes of the text must be [replayed](Session::replay) for all that it bound but `ans`.
 */
bindings_end: number, 
/**
 * And how many for `ans` too.
 */
results_end: number, 
/**
 * Whether it drew numbers from the host's [seed](crate::Host::seed), which a replay must be given again.
 */
uses_seed: boolean, };

export type Subject = string | { ruleset: string, isOwn: boolean, calls: Array<Array<Argument>>, };

export type Argument = number | string | Array<Argument> | { order: number, edges: Array<[number, number]>, };

export type Mover = "left" | "right";

export type Prospect = "loss" | "draw" | "win";

export type View = { 
/**
 * The position as it would be typed.
 */
code: string, 
/**
 * The pictures of its summands.
 */
parts: Array<Part>, 
/**
 * Left's moves, and Right's.
 */
sides: [Side, Side], 
/**
 * Whether the rules make no difference between the players.
 */
is_impartial: boolean, 
/**
 * In a scoring game, Left's points so far less Right's.
 */
score: string | null, };

export type Part = { 
/**
 * Which summand, from 0.
 */
summand: number, 
/**
 * The summand as it would be typed, cut if that is long.
 */
title: string, 
/**
 * Later ones cover earlier ones.
 */
pieces: Array<Piece>, 
/**
 * Sentences on the rules, and on anything that is not drawn.
 */
captions: Array<string>, };

export type Piece = { 
/**
 * A `square` of 28 pixels, a `disc`, a `ring` or a `text` has its middle as its point, a `bar` has opposite
 * corners, and a `line` or an `edge` has the points that it runs through. A `heading` is text beside the rest.
 */
shape: "square" | "disc" | "ring" | "text" | "heading" | "bar" | "line" | "edge", 
/**
 * In pixels, rightwards and downwards.
 */
points: Array<[number, number]>, 
/**
 * A word such as `blue`, `red`, `green`, `black`, `grey` or `white`, or else `#rrggbb`.
 */
colour: string, 
/**
 * What is written on it.
 */
text: string, 
/**
 * What moves call it, such as `b2`, if it can take part in one.
 */
name: string | null, 
/**
 * In a graph: the name of a vertex, or the names of an edge's ends.
 */
vertices: Array<string>, };

export type Side = { 
/**
 * All of them, or the first few hundred.
 */
choices: Array<Choice>, 
/**
 * How many there are in all, in decimal.
 */
count: string, };

export type Choice = { 
/**
 * As `play` says it.
 */
words: string, 
/**
 * The summand that it is made in.
 */
summand: number, 
/**
 * The names of the pieces of that summand which a player would point at to make it, in order. There may be none.
 */
spots: Array<string>, 
/**
 * If the same move can be made from the other end of a heap, the spots and the code of that.
 */
mirrored: [Array<string>, string] | null, 
/**
 * The whole position after it, as it would be typed.
 */
code: string, 
/**
 * Whether the mover must move again.
 */
is_again: boolean, };

export type Exercise = { 
/**
 * Its first comment, or else its name.
 */
title: string, 
/**
 * Whether each student has their own numbers. If so, it has no passages until it is given a name.
 */
is_individual: boolean, 
/**
 * Whether it says `questions(show_answers = true)`.
 */
shows_answers: boolean, 
/**
 * What to call the file to hand in. It has the student's name in it, if the sheet asks for that.
 */
file_name: string, 
/**
 * All that it says, in order.
 */
passages: Array<Passage>, 
/**
 * Errors in the sheet itself.
 */
errors: Array<Error>, };

export type Passage = { 
/**
 * As [`Answer::html`](super::Answer::html) is written.
 */
html: string, 
/**
 * Its place among [`Marked::questions`], if it is a question.
 */
question: number | null, 
/**
 * The blanks that are best filled in here.
 */
blanks: Array<Blank>, };

export type Blank = { 
/**
 * Its place among the answers.
 */
index: number, 
/**
 * The variable that it gives a value, if any.
 */
name: string | null, 
/**
 * Whether it takes one of `<`, `==`, `>` and `||`.
 */
is_relation: boolean, };

export type Marked = { 
/**
 * The script that has these marks.
 */
script: string, 
/**
 * For each answer, why the script leaves it out, if it does.
 */
refusals: Array<Error | null>, 
/**
 * Each question of the sheet.
 */
questions: Array<Grade>, 
/**
 * The marks that it earns, in decimal.
 */
earned: string, 
/**
 * The sheet's total.
 */
out_of: string, };

export type Grade = { 
/**
 * What became of it.
 */
standing: Standing, 
/**
 * What is wrong, a sentence each.
 */
reasons: Array<string>, 
/**
 * The right answer to a question that failed, unless [answers are hidden](crate::Settings::hide_answers).
 */
expected: string | null, 
/**
 * Whether a limit kept it from being marked.
 */
is_cut_short: boolean, };

export type Standing = "passed" | "unanswered" | "missing" | "error" | "failed";

export type Filled = { 
/**
 * The name in `seed(?)`.
 */
student: string | null, 
/**
 * For each other [blank](Blank). It is empty if the blank is not filled, or its statement cannot be read.
 */
answers: Array<string>, 
/**
 * Whether it differs from the sheet in more than its blanks.
 */
is_altered: boolean, };
