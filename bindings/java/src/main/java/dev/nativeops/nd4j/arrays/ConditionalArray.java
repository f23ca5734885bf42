package dev.nativeops.nd4j.arrays;

import dev.nativeops.nd4j.execution.NamedOps;
import dev.nativeops.nd4j.execution.Predicates;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.BaseCondition;
import org.nd4j.linalg.indexing.conditions.Condition;

/**
 * The methods of an array that take a condition. Stock's keep only its number, so {@link Predicates} serves those that
 * have none. A combination carries its own comparands, and ignores one that is given beside it.
 */
@SuppressWarnings("overrides") // The base class has arrays where the interface has varargs.
abstract class ConditionalArray extends ExactArray {
    private static final long serialVersionUID = 1;

    private boolean isSpecial(Condition condition) {
        return Predicates.isSpecial(condition, this);
    }

    @Override
    public INDArray cond(Condition condition) {
        return isSpecial(condition) || isEmpty() ? Predicates.mask(condition, this) : super.cond(condition);
    }

    @Override
    public Number scan(Condition condition) {
        return isSpecial(condition) ? cond(condition).castTo(DataType.INT64).sumNumber() : super.scan(condition);
    }

    @Override
    public INDArray match(INDArray comparands, Condition condition) {
        return isSpecial(condition) ? cond(condition) : super.match(comparands, condition);
    }

    @Override
    public INDArray match(Number comparand, Condition condition) {
        condition.setValue(comparand);
        return isSpecial(condition) ? cond(condition) : super.match(comparand, condition);
    }

    @Override
    public INDArray getWhere(INDArray comparands, Condition condition) {
        return isSpecial(condition) ? chosen(condition) : super.getWhere(comparands, condition);
    }

    @Override
    public INDArray getWhere(Number comparand, Condition condition) {
        return isSpecial(condition) ? chosen(condition) : super.getWhere(comparand, condition);
    }

    /** The elements that meet the condition, in row-major order. Null, as on stock, if there are none. */
    private INDArray chosen(Condition condition) {
        INDArray mask = cond(condition);
        if (isEmpty() || !mask.any()) {
            return null;
        }
        INDArray positions = Nd4j.where(mask.reshape(length()), null, null)[0];
        INDArray result = Nd4j.createUninitialized(dataType(), positions.length());
        INDArray flat = reshape(length()), list = positions.reshape(positions.length());
        NamedOps.call("gather").input(flat).input(list).output(result).ints(0).run();
        return result;
    }

    @Override
    public INDArray putWhere(INDArray comparands, INDArray put, Condition condition) {
        return isSpecial(condition)
                ? putWhereWithMask(cond(condition), put.castTo(dataType()))
                : super.putWhere(comparands, put, condition);
    }

    @Override
    public INDArray assignIf(INDArray source, Condition condition) {
        return needsMask(condition, source)
                ? replaced(Predicates.mask(condition, shaped(source)), source) : super.assignIf(source, condition);
    }

    @Override
    public INDArray replaceWhere(INDArray source, Condition condition) {
        return needsMask(condition, source) ? replaced(cond(condition), source) : super.replaceWhere(source, condition);
    }

    private boolean needsMask(Condition condition, INDArray source) {
        return source.length() == length() && (isSpecial(condition) || !(condition instanceof BaseCondition));
    }

    private INDArray shaped(INDArray source) {
        return source.equalShapes(this) ? source : source.reshape('c', shape());
    }

    private INDArray replaced(INDArray mask, INDArray source) {
        return isEmpty() ? this : assign(Predicates.select(mask, shaped(source), this));
    }
}
