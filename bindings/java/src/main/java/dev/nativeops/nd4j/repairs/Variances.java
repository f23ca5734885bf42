package dev.nativeops.nd4j.repairs;

import java.lang.reflect.Field;
import java.util.Map;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.imports.converters.DifferentialFunctionClassHolder;
import org.nd4j.linalg.api.ops.BaseReduceOp;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;

/**
 * Keeps a variance that is not corrected for bias so, when its node is copied or saved.
 *
 * <p>ND4J writes the switch, but does not read it back, and makes the new node from a class that cannot be replaced. So
 * the switch is also written as the name of a variable of axes, which is read back, and which a variance does not use.
 */
public final class Variances extends Variance {
    private static final Field NAME = nameField();

    private static Field nameField() {
        try {
            Field field = BaseReduceOp.class.getDeclaredField("dimensionVariableName");
            field.setAccessible(true);
            return field;
        } catch (NoSuchFieldException cause) {
            throw new IllegalStateException("This is not the ND4J that the backend was made for", cause);
        }
    }

    /** SameDiff asks this instance for the number of the op just before it writes the fields of any variance. */
    @Override
    public synchronized int opNum() {
        Map<String, Field> saved = DifferentialFunctionClassHolder.getInstance().getFieldsForFunction(new Variance());
        saved.replace("dimensionVariable", saved.get("biasCorrected"));
        return super.opNum();
    }

    /** Gives a node that was copied or loaded its switch back. Any other op is left alone. */
    public static void restore(Object op) {
        if (op instanceof Variance && "false".equals(((Variance) op).getValue(NAME))) {
            ((Variance) op).setBiasCorrected(false);
        }
    }

    /** For a graph that may be copied before it runs, as one is that is loaded to be trained. */
    static void restoreAll(SameDiff graph) {
        graph.getOps().values().forEach(node -> restore(node.getOp()));
    }
}
