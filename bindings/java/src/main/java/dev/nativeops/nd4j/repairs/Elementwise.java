package dev.nativeops.nd4j.repairs;

import static dev.nativeops.nd4j.repairs.Broadcasts.sumInto;

import java.util.List;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.impl.transforms.clip.ClipByValue;
import org.nd4j.linalg.api.ops.impl.transforms.custom.ATan2;
import org.nd4j.linalg.api.ops.impl.transforms.custom.Assign;
import org.nd4j.linalg.api.ops.impl.transforms.custom.Min;

/** Elementwise ops whose gradients in ND4J take no account of broadcasting, or of limits that are inputs. */
public final class Elementwise {
    private Elementwise() {}

    /** A subclass, because that is how SameDiff knows to write to the first input. */
    public static final class Assignment extends Assign {
        @Override
        public void configureWithSameDiff(SameDiff graph) {
            StandIn.yieldIfLoaded(this, new Assign());
        }

        @Override
        public List<SDVariable> doDiff(List<SDVariable> gradients) {
            return Backward.of(this, gradients, (x, y, dy, dx) -> {
                dx[0].assign(0);
                sumInto(dx[1], dy[0]);
            });
        }
    }

    public static final class Angle extends TrueGradient {
        public Angle() { super(new ATan2()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            INDArray scale = dy[0].div(x[0].mul(x[0]).add(x[1].mul(x[1])));
            sumInto(dx[0], scale.mul(x[1]));
            sumInto(dx[1], scale.mul(x[0]).negi());
        }
    }

    public static final class Minimum extends Delegated {
        public Minimum() { super(new Min(), "minimum_bp"); }
    }

    public static final class ClipValues extends TrueGradient {
        public ClipValues() { super(new ClipByValue()); }

        @Override
        void backward(INDArray[] x, INDArray[] y, INDArray[] dy, INDArray[] dx) {
            double[] limits = x.length == 3 ? new double[] {x[1].getDouble(0), x[2].getDouble(0)} : tArgs();
            INDArray low = x[0].lte(limits[0]).castTo(dy[0].dataType());
            INDArray high = x[0].gte(limits[1]).castTo(dy[0].dataType());
            dx[0].assign(low.rsub(1).muli(high.rsub(1)).muli(dy[0]));
            if (x.length == 3) {
                dx[1].assign(low.muli(dy[0]).sumNumber());
                dx[2].assign(high.muli(dy[0]).sumNumber());
            }
        }
    }
}
