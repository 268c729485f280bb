//! Expressions and statements.

use serde::{Deserialize, Serialize};

use super::{Binding, Name};
use crate::Span;

/// An expression or a statement as it is written, with its place in the text.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

/// The construct that a written expression or statement is, with its parts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ExprKind {
    Number(Numeral),
    Bool(bool),
    None,
    Text(Vec<TextPart>),
    Name(String),
    Bracketed(Box<Expr>),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Measure(Box<Expr>, Name),
    Dice {
        count: Option<Box<Expr>>,
        die: Die,
    },
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<Expr>, Box<Expr>),
    As(Box<Expr>, Name),
    Field(Box<Expr>, Name),
    Index(Box<Expr>, Box<Expr>),
    Call {
        receiver: Option<Box<Expr>>,
        name: Name,
        arguments: Vec<Argument>,
    },
    Lambda(Binder, Box<Expr>),
    Block(Vec<Expr>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// `let name = optional`, as the condition of an `if` or `while`.
    Unwrap(Binder, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Let {
        mutable: bool,
        binder: Binder,
        binding: Box<Binding>,
    },
    Assign(Box<Expr>, Option<Binary>, Box<Expr>),
    For(Binder, Box<Expr>, Box<Expr>),
    While(Box<Expr>, Box<Expr>),
    Break,
    Continue,
    Return(Option<Box<Expr>>),
    Log(Box<Expr>),
    Expect(Box<Expr>),
    /// Already reported.
    Error,
}

/// A number as written: `top / bottom`, both in decimal digits.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Numeral {
    pub top: String,
    pub bottom: String,
    /// Written with digits alone.
    pub whole: bool,
}

/// A piece of a quoted text: plain words, or an expression in braces.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TextPart {
    Plain(String),
    Value(Expr),
}

/// What follows the `d` of a die: a number of sides, or its faces in brackets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Die {
    Sides(String),
    Faces(Box<Expr>),
}

/// One input to a call, as it is written.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Argument {
    pub label: Option<Name>,
    pub value: Expr,
}

/// The name, or tuple of names, that a `let`, a loop or `x => ...` gives to a value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Binder {
    Name(Name),
    Tuple(Vec<Binder>, Span),
}

/// One line of a `match`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Arm {
    pub patterns: Vec<Expr>,
    pub guard: Option<Expr>,
    pub value: Expr,
}

/// An operator that is written before its one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unary {
    Minus,
    Plus,
    Not,
    UpTo,
    Under,
    Over,
    AtLeast,
    Exactly,
}

/// An operator that is written between its two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Range,
    Otherwise,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Is,
    IsNot,
    IsAbout,
    And,
    Or,
}

impl Binary {
    pub fn is_arithmetic(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Multiply | Self::Divide)
    }

    pub fn is_comparison(self) -> bool {
        !self.is_arithmetic()
            && !matches!(self, Self::Range | Self::Otherwise | Self::And | Self::Or)
    }
}

impl Expr {
    /// The expression inside any round brackets.
    pub fn unbracketed(&self) -> &Expr {
        let mut expr = self;
        while let ExprKind::Bracketed(inner) = &expr.kind {
            expr = inner;
        }
        expr
    }

    pub fn as_name(&self) -> Option<&str> {
        match &self.kind {
            ExprKind::Name(name) => Some(name),
            _ => None,
        }
    }

    /// A number written out: `3`, `-3`, `0.5` or `1/2`.
    pub fn is_literal_number(&self) -> bool {
        let is_number = |expr: &Expr| matches!(expr.kind, ExprKind::Number(_));
        match &self.kind {
            ExprKind::Unary(Unary::Minus | Unary::Plus, inner) => is_number(inner),
            ExprKind::Binary(Binary::Divide, top, bottom) => {
                top.is_literal_number()
                    && is_number(bottom)
                    && top.span.end + 1 == bottom.span.start
            }
            _ => is_number(self),
        }
    }

    /// A number written out with a unit: `3in` or `-45deg`.
    pub fn is_literal_measure(&self) -> bool {
        match &self.kind {
            ExprKind::Unary(Unary::Minus | Unary::Plus, inner) => inner.is_literal_measure(),
            ExprKind::Measure(amount, _) => amount.is_literal_number(),
            _ => false,
        }
    }
}
