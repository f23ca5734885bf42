package dev.nativeops.nd4j.repairs;

import java.lang.reflect.Field;
import java.util.Map;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.imports.converters.DifferentialFunctionClassHolder;
import org.nd4j.linalg.api.ops.impl.summarystats.Variance;

/**
 * Keeps a variance that is not corrected for bias so, when its node is copied or saved.
 *
 * <p>ND4J writes the switch, but does not read it back, and makes the new node from a class that cannot be replaced. So
 * the switch is also written as the name of a variable of axes, which is read back, and which a variance does not use.
 */
public final class Variances extends Variance {
    /** Initialised once the holder has started. */
    private static final class Fields {
        private static final Map<String, Field> SAVED =
                DifferentialFunctionClassHolder.getInstance().getFieldsForFunction(new Variance());
        static final Field NAME = SAVED.get("dimensionVariableName");

        static {
            SAVED.put("dimensionVariable", SAVED.get("biasCorrected"));
        }
    }

    /** SameDiff asks this instance for the number of the op just before it writes the fields of any variance. */
    @Override
    public int opNum() {
        isMarked(this);
        return super.opNum();
    }

    private static boolean isMarked(Variance node) {
        return "false".equals(node.getValue(Fields.NAME));
    }

    /** Gives a node that was copied or loaded its switch back. Any other op is left alone. */
    public static void restore(Object op) {
        if (op instanceof Variance && ((Variance) op).getSameDiff() != null && isMarked((Variance) op)) {
            ((Variance) op).setBiasCorrected(false);
        }
    }

    /** For a graph that may be copied before it runs, as one is that is loaded to be trained. */
    static void restoreAll(SameDiff graph) {
        graph.getOps().values().forEach(node -> restore(node.getOp()));
    }
}
