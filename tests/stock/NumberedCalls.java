import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.BaseOp;
import org.nd4j.linalg.api.ops.BroadcastOp;
import org.nd4j.linalg.api.ops.IndexAccumulation;
import org.nd4j.linalg.api.ops.Op;
import org.nd4j.linalg.api.ops.RandomOp;
import org.nd4j.linalg.api.ops.ReduceOp;
import org.nd4j.linalg.api.ops.ScalarOp;
import org.nd4j.linalg.api.ops.TransformOp;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.indexing.conditions.Condition;
import org.nd4j.linalg.indexing.conditions.Conditions;

/**
 * Calls every class of numbered op that ND4J has, through its fullest constructor, with seeded arrays, axes and
 * constants.
 */
final class NumberedCalls {
    private static final DataType[] TYPES = {
        DataType.FLOAT, DataType.DOUBLE, DataType.FLOAT16, DataType.INT32, DataType.INT64, DataType.UINT8, DataType.BOOL
    };
    private static final int ROUNDS = 3;
    private static final Set<Class<?>> FILLABLE = Set.of(INDArray.class, int[].class, Condition.class, Number.class,
            double.class, float.class, int.class, long.class, boolean.class);

    private NumberedCalls() {}

    public static void main(String[] args) throws Exception {
        Program program = new Program();
        for (Constructor<?> constructor : constructors()) {
            for (DataType type : TYPES) {
                for (int round = 0; round < ROUNDS; round++) {
                    String label = constructor.getDeclaringClass().getSimpleName() + " " + type + " " + round + " "
                            + constructor.getDeclaringClass().getPackageName().replaceAll(".*ops\\.(impl\\.)?", "");
                    program.add(label, samples -> call(constructor, type, samples));
                }
            }
        }
        program.run();
    }

    private static long arrays(Constructor<?> constructor) {
        return Arrays.stream(constructor.getParameterTypes()).filter(type -> type == INDArray.class).count();
    }

    private static boolean takesCondition(Constructor<?> constructor) {
        return List.of(constructor.getParameterTypes()).contains(Condition.class);
    }

    private static List<Constructor<?>> constructors() throws IOException, ClassNotFoundException {
        List<Constructor<?>> found = new ArrayList<>();
        try (JarFile jar = new JarFile(Op.class.getProtectionDomain().getCodeSource().getLocation().getPath())) {
            for (String file : jar.stream().map(ZipEntry::getName).sorted().toArray(String[]::new)) {
                // MaxOut has no number, and the meta and grid ops are for GPUs.
                if (!file.matches("org/nd4j/linalg/api/ops/[\\w/]+\\.class")
                        || file.matches(".*/(meta|grid|MaxOut)\\W.*")) {
                    continue;
                }
                Class<?> type =
                        Class.forName(file.replace(".class", "").replace('/', '.'), false, Op.class.getClassLoader());
                if (BaseOp.class.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers())) {
                    Arrays.stream(type.getConstructors())
                            .filter(each -> arrays(each) > 0 && FILLABLE.containsAll(List.of(each.getParameterTypes())))
                            .max(Comparator.comparing(NumberedCalls::takesCondition)
                                    .thenComparing(NumberedCalls::arrays)
                                    .thenComparing(Constructor::getParameterCount)
                                    .thenComparing(Constructor::toString))
                            .ifPresent(found::add);
                }
            }
        }
        return found;
    }

    private static INDArray call(Constructor<?> constructor, DataType type, Samples samples) throws Exception {
        Class<?> family = constructor.getDeclaringClass();
        boolean random = RandomOp.class.isAssignableFrom(family);
        long[] shape = samples.shape(1);
        int[] axes = samples.axes(shape.length);
        long[] spanned = Arrays.stream(axes).mapToLong(axis -> shape[axis]).toArray();
        List<INDArray> arrays = new ArrayList<>();
        for (int index = 0; index < arrays(constructor); index++) {
            arrays.add(random ? samples.array(type, shape, 0.1, 0.9, false).dup('c')
                    : samples.array(type, index == 1 && BroadcastOp.class.isAssignableFrom(family) ? spanned : shape));
        }

        Object[] arguments = new Object[constructor.getParameterCount()];
        for (int index = 0, array = 0; index < arguments.length; index++) {
            Class<?> kind = constructor.getParameterTypes()[index];
            arguments[index] = kind == INDArray.class ? arrays.get(array++)
                    : kind == int[].class ? axes.clone() : constant(kind, type, index, samples);
        }
        Op op = (Op) constructor.newInstance(arguments);
        if (op instanceof ReduceOp || op instanceof IndexAccumulation) {
            op.setY(op instanceof ReduceOp && ((ReduceOp) op).getOpType() == Op.Type.REDUCE3 ? op.y() : null);
            op.setZ(null);
        } else if (op instanceof ScalarOp) {
            op.setY(null);
            op.setZ(output(((ScalarOp) op).getOpType(), type, shape, samples));
        } else if (op instanceof BroadcastOp) {
            op.setZ(output(((BroadcastOp) op).getOpType(), type, shape, samples));
        } else if (op instanceof TransformOp) {
            op.setZ(samples.array(((TransformOp) op).resultType(), shape));
        }
        INDArray result = Nd4j.exec(op);
        return result == null ? op.z() : result;
    }

    private static INDArray output(Op.Type family, DataType type, long[] shape, Samples samples) {
        boolean compares = family == Op.Type.SCALAR_BOOL || family == Op.Type.BROADCAST_BOOL;
        return samples.array(compares ? DataType.BOOL : type, shape);
    }

    /** Later parameters get larger numbers, so that a range is never upside down. */
    private static Object constant(Class<?> kind, DataType type, int position, Samples samples) {
        double fraction = (2 * position + 1 + samples.random.nextInt(2)) / 16.0;
        double value = type.isFPType() ? fraction : type == DataType.BOOL ? 1 : 1 + Math.floor(4 * fraction);
        if (kind == Condition.class) {
            return samples.random.nextBoolean() ? Conditions.greaterThan(value) : Conditions.lessThanOrEqual(value);
        } else if (kind == boolean.class) {
            return samples.random.nextBoolean();
        } else if (kind == int.class || kind == long.class) {
            return 2 + samples.random.nextInt(3);
        }
        return kind == float.class ? (Object) (float) value : (Object) value;
    }
}
