package dev.nativeops.nd4j.execution;

import dev.nativeops.nd4j.memory.Numbers;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.impl.indexaccum.FirstIndex;
import org.nd4j.linalg.api.ops.impl.indexaccum.LastIndex;
import org.nd4j.linalg.api.ops.impl.reduce.longer.MatchCondition;
import org.nd4j.linalg.api.ops.impl.transforms.bool.MatchConditionTransform;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndReplace;
import org.nd4j.linalg.api.ops.impl.transforms.comparison.CompareAndSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.And;
import org.nd4j.linalg.indexing.conditions.BaseCondition;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.ConditionEquals;
import org.nd4j.linalg.indexing.conditions.Conditions.ConditionMode;
import org.nd4j.linalg.indexing.conditions.Not;
import org.nd4j.linalg.indexing.conditions.Or;
import org.nd4j.linalg.ops.transforms.Transforms;

/**
 * The conditions that a mode number and a double cannot describe: combinations, a user's own, and comparisons with a
 * large integer. A combination is taken apart, since the {@code apply} of several of ND4J's conditions disagrees with
 * their ops.
 */
public final class Predicates {
    private static final ClassValue<Boolean> HAS_OWN_TEST = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("apply", Number.class).getDeclaringClass().getPackage() != And.class.getPackage();
            } catch (NoSuchMethodException impossible) {
                throw new IllegalStateException(impossible);
            }
        }
    };

    /** ND4J's conditions and ops keep what is needed here in private fields. */
    private static final ClassValue<Map<String, Field>> FIELDS = new ClassValue<>() {
        @Override
        protected Map<String, Field> computeValue(Class<?> type) {
            Field[] fields = type.getDeclaredFields();
            Field.setAccessible(fields, true);
            return Arrays.stream(fields).collect(Collectors.toMap(Field::getName, field -> field));
        }
    };

    private Predicates() {}

    /** Whether {@code condition} has to be applied to {@code x} through {@link #mask}. */
    public static boolean isSpecial(Condition condition, INDArray x) {
        return condition != null && (condition.conditionType() == ConditionMode.AGGREGATE
                || HAS_OWN_TEST.get(condition.getClass()) || comparesWide(condition, x));
    }

    private static boolean comparesWide(Condition condition, INDArray x) {
        return x.isZ() && x.dataType().width() == Long.BYTES && condition instanceof BaseCondition
                && Numbers.needsLong(comparand(condition));
    }

    private static Number comparand(Condition condition) {
        return (Number) field(BaseCondition.class, "value", condition);
    }

    private static Object field(Class<?> owner, String name, Object instance) {
        try {
            return FIELDS.get(owner).get(name).get(instance);
        } catch (IllegalAccessException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Where {@code x} meets {@code condition}, as a new array of booleans. */
    public static INDArray mask(Condition condition, INDArray x) {
        if (x.isEmpty()) {
            return x.castTo(DataType.BOOL);
        } else if (HAS_OWN_TEST.get(condition.getClass())) {
            return tested(condition, x);
        } else if (condition instanceof Not) {
            return Transforms.not(mask((Condition) field(Not.class, "opposite", condition), x));
        } else if (condition instanceof And) {
            return folded(And.class, condition, x, Transforms::and);
        } else if (condition instanceof Or) {
            return folded(Or.class, condition, x, Transforms::or);
        } else if (condition instanceof ConditionEquals) {
            return folded(ConditionEquals.class, condition, x, INDArray::eq);
        }
        return comparesWide(condition, x) ? compared(condition, x) : matched(condition, x);
    }

    private static INDArray matched(Condition condition, INDArray x) {
        INDArray z = Nd4j.createUninitialized(DataType.BOOL, x.shape());
        return Nd4j.exec(new MatchConditionTransform(x, z, condition.epsThreshold(), condition));
    }

    private static INDArray folded(Class<?> kind, Condition whole, INDArray x, BinaryOperator<INDArray> join) {
        Condition[] parts = (Condition[]) field(kind, "conditions", whole);
        if (parts.length == 0) {
            throw new IllegalArgumentException(kind.getSimpleName() + " needs at least one condition");
        }
        INDArray mask = mask(parts[0], x);
        for (int index = 1; index < parts.length; index++) {
            mask = join.apply(mask, mask(parts[index], x));
        }
        return mask;
    }

    private static INDArray compared(Condition condition, INDArray x) {
        Number value = comparand(condition);
        switch (condition.conditionType()) {
            case EPSILON_EQUALS: return x.eq(value);
            case EPSILON_NOT_EQUALS: case NOT_EQUALS: return x.neq(value);
            case LESS_THAN: return x.lt(value);
            case GREATER_THAN: return x.gt(value);
            case LESS_THAN_OR_EQUAL: return x.lte(value);
            case GREATER_THAN_OR_EQUAL: return x.gte(value);
            case ABS_LESS_THAN: return Transforms.abs(x).lt(value);
            case ABS_GREATER_THAN: return Transforms.abs(x).gt(value);
            case ABS_LESS_THAN_OR_EQUAL: return Transforms.abs(x).lte(value);
            case ABS_GREATER_OR_EQUAL: return Transforms.abs(x).gte(value);
            default: return matched(condition, x);
        }
    }

    private static INDArray tested(Condition condition, INDArray x) {
        INDArray values = x.dup('c'), mask = Nd4j.createUninitialized(DataType.BOOL, x.shape(), 'c');
        for (long index = 0; index < x.length(); index++) {
            Number value = x.isR() ? (Number) values.data().getDouble(index) : values.data().getNumber(index);
            mask.data().put(index, condition.apply(value));
        }
        return mask;
    }

    /** Whether {@code op} is one of those that take a condition. */
    static boolean takesCondition(Op op) {
        return op instanceof MatchConditionTransform || op instanceof MatchCondition || op instanceof CompareAndSet
                || op instanceof CompareAndReplace || op instanceof FirstIndex || op instanceof LastIndex;
    }

    /** The condition of such an op, if that is special and the op has kept it. Otherwise null. */
    static Condition specialOf(Op op, INDArray x) {
        Class<?> owner = op.getClass();
        while (!owner.getName().startsWith("org.nd4j.")) {
            owner = owner.getSuperclass();
        }
        Condition condition = op instanceof MatchCondition ? null : (Condition) field(owner, "condition", op);
        if (isSpecial(condition, x)) {
            return condition;
        } else if (field(owner, "mode", op) == ConditionMode.AGGREGATE) {
            throw new IllegalArgumentException("Op [" + op.opName() + "] has kept only the number of its condition,"
                    + " and a combined or custom one has none; use INDArray.cond, scan, putWhere or replaceWhere");
        }
        return null;
    }

    /** A new array with {@code chosen}, which may be a scalar, where {@code mask} is true, and elsewhere x. */
    public static INDArray select(INDArray mask, INDArray chosen, INDArray x) {
        if (x.isEmpty()) {
            return x;
        }
        INDArray filled = Nd4j.createUninitialized(x.dataType(), x.shape());
        filled = chosen.isScalar() ? filled.assign(chosen.getNumber(0)) : filled.assign(chosen);
        NamedOps.call("select").input(mask).input(filled).input(x).output(filled).run();
        return filled;
    }
}
