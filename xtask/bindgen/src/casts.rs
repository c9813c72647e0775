//! Replaces saturating casts, which wasm2js lacks, with calls. Binaryen's own pass turns NaN and 1e30 into `i32::MIN`.

use walrus::ir::{BinaryOp, Call, Instr, InstrSeq, UnaryOp, Value, VisitorMut, dfs_pre_order_mut};
use walrus::{FunctionBuilder, FunctionId, Module, ValType};

/// An integer type as a cast's result.
struct Integer {
    /// The saturating casts to it, from `f32` and from `f64`.
    casts: [UnaryOp; 2],
    /// The cast from `f64` that traps outside `range`.
    truncate: UnaryOp,
    range: (f64, f64),
    /// Zero, the least and the greatest.
    values: [Value; 3],
    kind: ValType,
}

fn integers() -> [Integer; 4] {
    use UnaryOp::*;
    let (narrow, wide) = (|values: [i32; 3]| values.map(Value::I32), |values: [i64; 3]| values.map(Value::I64));
    let power = |bits| 2_f64.powi(bits);
    [
        Integer {
            casts: [I32TruncSSatF32, I32TruncSSatF64],
            truncate: I32TruncSF64,
            range: (-power(31), power(31) - 1.0),
            values: narrow([0, i32::MIN, i32::MAX]),
            kind: ValType::I32,
        },
        Integer {
            casts: [I32TruncUSatF32, I32TruncUSatF64],
            truncate: I32TruncUF64,
            range: (0.0, power(32) - 1.0),
            values: narrow([0, 0, -1]),
            kind: ValType::I32,
        },
        Integer {
            casts: [I64TruncSSatF32, I64TruncSSatF64],
            truncate: I64TruncSF64,
            range: (-power(63), power(63)),
            values: wide([0, i64::MIN, i64::MAX]),
            kind: ValType::I64,
        },
        Integer {
            casts: [I64TruncUSatF32, I64TruncUSatF64],
            truncate: I64TruncUF64,
            range: (0.0, power(64)),
            values: wide([0, 0, -1]),
            kind: ValType::I64,
        },
    ]
}

pub(crate) fn lower(module: &mut Module) {
    let mut helpers = Helpers(Vec::new());
    for integer in integers() {
        let from_double = from_double(module, &integer);
        helpers.0.push((integer.casts[0], from_single(module, integer.kind, from_double)));
        helpers.0.push((integer.casts[1], from_double));
    }
    for (_, function) in module.funcs.iter_local_mut() {
        dfs_pre_order_mut(&mut helpers, function, function.entry_block());
    }
}

fn from_double(module: &mut Module, integer: &Integer) -> FunctionId {
    let value = module.locals.add(ValType::F64);
    let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::F64], &[integer.kind]);
    let mut body = builder.func_body();
    let [zero, least, greatest] = integer.values;
    for (comparison, bound, result) in
        [(BinaryOp::F64Le, integer.range.0, least), (BinaryOp::F64Ge, integer.range.1, greatest)]
    {
        body.local_get(value).f64_const(bound).binop(comparison);
        body.if_else(None, |then| _ = then.const_(result).return_(), |_| {});
    }
    body.local_get(value).local_get(value).binop(BinaryOp::F64Ne);
    body.if_else(None, |then| _ = then.const_(zero).return_(), |_| {});
    body.local_get(value).unop(integer.truncate);
    builder.finish(vec![value], &mut module.funcs)
}

fn from_single(module: &mut Module, kind: ValType, from_double: FunctionId) -> FunctionId {
    let value = module.locals.add(ValType::F32);
    let mut builder = FunctionBuilder::new(&mut module.types, &[ValType::F32], &[kind]);
    builder.func_body().local_get(value).unop(UnaryOp::F64PromoteF32).call(from_double);
    builder.finish(vec![value], &mut module.funcs)
}

struct Helpers(Vec<(UnaryOp, FunctionId)>);

impl VisitorMut for Helpers {
    fn start_instr_seq_mut(&mut self, sequence: &mut InstrSeq) {
        for (instruction, _) in &mut sequence.instrs {
            let Instr::Unop(unary) = instruction else { continue };
            let is_it = |cast: &UnaryOp| std::mem::discriminant(cast) == std::mem::discriminant(&unary.op);
            if let Some(&(_, func)) = self.0.iter().find(|(cast, _)| is_it(cast)) {
                *instruction = Call { func }.into();
            }
        }
    }
}
