package dev.nativeops.nd4j.repairs;

import java.util.Map;
import org.nd4j.linalg.api.ops.impl.image.ResizeBilinear;
import org.nd4j.linalg.api.ops.impl.layers.convolution.Col2Im;

/** Ops without a gradient, whose classes throw on the properties that they saved. Those repeat the arguments. */
public final class Images {
    private Images() {}

    public static final class Resize extends StandIn {
        public Resize() { super(new ResizeBilinear()); }

        @Override
        public void setPropertiesForFunction(Map<String, Object> properties) {
            super.setPropertiesForFunction(Map.of());
        }
    }

    public static final class Fold extends StandIn {
        public Fold() { super(new Col2Im()); }

        @Override
        public void setPropertiesForFunction(Map<String, Object> properties) {
            super.setPropertiesForFunction(Map.of());
        }
    }
}
