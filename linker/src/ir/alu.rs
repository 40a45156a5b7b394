//! Operations that compute a value from values alone. Names and meanings are SPIR-V's.

use super::signature::Signature;
use super::{Type, Types};

macro_rules! operations {
    ($(#[$doc:meta])* $name:ident from $source:ty { $($signature:expr => $($op:ident)+;)* }) => {
        super::opcodes::opcodes! { $(#[$doc])* $name from $source { $($($op)+)* } }

        impl $name {
            /// Whether the operation can give `result` from operands of these types.
            #[inline]
            pub fn accepts(self, types: &Types, result: Type, operands: &[Type]) -> bool {
                use Signature::*;
                let signature = match self {
                    $($(Self::$op)|+ => $signature,)*
                };
                signature.accepts(types, result, operands)
            }
        }
    };
}

operations! {
    /// A core arithmetic, logic, conversion or derivative operation.
    Alu from spirv::Op {
        Float(1) => FNegate QuantizeToF16 DPdx DPdy Fwidth DPdxFine DPdyFine FwidthFine
            DPdxCoarse DPdyCoarse FwidthCoarse;
        Float(2) => FAdd FSub FMul FDiv FRem FMod;
        Integer(1) => SNegate Not BitReverse;
        Integer(2) => IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseOr BitwiseXor BitwiseAnd;
        Bool(1) => LogicalNot;
        Bool(2) => LogicalEqual LogicalNotEqual LogicalOr LogicalAnd;
        FloatTest(1) => IsNan IsInf;
        FloatTest(2) => FOrdEqual FUnordEqual FOrdNotEqual FUnordNotEqual FOrdLessThan
            FUnordLessThan FOrdGreaterThan FUnordGreaterThan FOrdLessThanEqual FUnordLessThanEqual
            FOrdGreaterThanEqual FUnordGreaterThanEqual;
        IntegerCompare => IEqual INotEqual UGreaterThan SGreaterThan UGreaterThanEqual
            SGreaterThanEqual ULessThan SLessThan ULessThanEqual SLessThanEqual;
        Shift => ShiftRightLogical ShiftRightArithmetic ShiftLeftLogical;
        Convert(true, false) => ConvertFToU ConvertFToS;
        Convert(false, true) => ConvertSToF ConvertUToF;
        Convert(false, false) => UConvert SConvert BitCount;
        Convert(true, true) => FConvert;
        Bitcast => Bitcast;
        BoolReduce => Any All;
        FloatReduce(2) => Dot;
        Scale => VectorTimesScalar MatrixTimesScalar;
        VectorTimesMatrix => VectorTimesMatrix;
        MatrixTimesVector => MatrixTimesVector;
        MatrixTimesMatrix => MatrixTimesMatrix;
        OuterProduct => OuterProduct;
        Transpose => Transpose;
        BitField(1) => BitFieldSExtract BitFieldUExtract;
        BitField(2) => BitFieldInsert;
        IntegerPair => IAddCarry ISubBorrow UMulExtended SMulExtended;
        Select => Select;
        ExtractDynamic => VectorExtractDynamic;
        InsertDynamic => VectorInsertDynamic;
    }
}

operations! {
    /// A function of GLSL.std.450.
    Math from spirv::GlslStd450Op {
        Float(1) => Round RoundEven Trunc FAbs FSign Floor Ceil Fract Radians Degrees Sin Cos Tan
            Asin Acos Atan Sinh Cosh Tanh Asinh Acosh Atanh Exp Log Exp2 Log2 Sqrt InverseSqrt
            Normalize;
        Float(2) => Atan2 Pow FMin FMax NMin NMax Step Cross Reflect;
        Float(3) => FClamp NClamp FMix SmoothStep Fma FaceForward;
        Integer(1) => SAbs SSign FindILsb FindSMsb FindUMsb;
        Integer(2) => UMin SMin UMax SMax;
        Integer(3) => UClamp SClamp;
        FloatReduce(1) => Length;
        FloatReduce(2) => Distance;
        Inverse => MatrixInverse;
        Determinant => Determinant;
        FloatPair(true) => ModfStruct;
        FloatPair(false) => FrexpStruct;
        Ldexp => Ldexp;
        Refract => Refract;
        Pack(4) => PackSnorm4x8 PackUnorm4x8;
        Pack(2) => PackSnorm2x16 PackUnorm2x16 PackHalf2x16;
        Unpack(4) => UnpackSnorm4x8 UnpackUnorm4x8;
        Unpack(2) => UnpackSnorm2x16 UnpackUnorm2x16 UnpackHalf2x16;
        PackDouble => PackDouble2x32;
        UnpackDouble => UnpackDouble2x32;
    }
}

impl Alu {
    #[inline]
    pub const fn is_derivative(self) -> bool {
        use Alu::*;
        matches!(
            self,
            DPdx | DPdy
                | Fwidth
                | DPdxFine
                | DPdyFine
                | FwidthFine
                | DPdxCoarse
                | DPdyCoarse
                | FwidthCoarse
        )
    }
}
