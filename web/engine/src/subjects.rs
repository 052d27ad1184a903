//! The position that the explorer is asking about.

use crate::protocol::{Argument, Subject};
use cgt_lang::{Calculator, Error, Value};

fn value(calculator: &mut Calculator, argument: Argument) -> Result<Value, Error> {
    match argument {
        Argument::Integer(n) => Ok(n.into()),
        Argument::Text(text) => Ok(text.into()),
        Argument::List(items) => items.into_iter().map(|item| value(calculator, item)).collect(),
        Argument::Graph { order, edges } => calculator.apply("graph", &[(1..=order).collect(), edges.into()], &[]),
    }
}

pub fn position(calculator: &mut Calculator, subject: Subject) -> Result<Value, Error> {
    let (ruleset, calls) = match subject {
        Subject::Code(code) => return calculator.position(&code),
        Subject::Drawn { ruleset, is_own: true, calls } => (calculator.evaluate(&ruleset)?, calls),
        Subject::Drawn { ruleset, calls, .. } => (calculator.built_in(&ruleset)?, calls),
    };
    let mut sum = None;
    for arguments in calls {
        let arguments = arguments.into_iter().map(|it| value(calculator, it)).collect::<Result<Vec<_>, _>>()?;
        let summand = calculator.call(&ruleset, &arguments, &[])?;
        sum = Some(if let Some(sum) = sum { calculator.operate("+", &sum, &summand)? } else { summand });
    }
    Ok(sum.unwrap_or(Value::Integer(0)))
}
