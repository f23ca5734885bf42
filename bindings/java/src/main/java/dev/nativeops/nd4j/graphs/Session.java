package dev.nativeops.nd4j.graphs;

import dev.nativeops.nd4j.execution.Profiling;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.nd4j.autodiff.listeners.At;
import org.nd4j.autodiff.listeners.Listener;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.autodiff.samediff.VariableType;
import org.nd4j.autodiff.samediff.config.ExecutionResult;
import org.nd4j.autodiff.samediff.config.SDValue;
import org.nd4j.autodiff.samediff.internal.FrameIter;
import org.nd4j.autodiff.samediff.internal.InferenceSession;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.api.MultiDataSet;
import org.nd4j.shade.guava.collect.MapMaker;
import org.slf4j.LoggerFactory;

/**
 * One thread's runs of one graph. From the second time that some outputs are asked for, they are one native call.
 * Whatever that cannot serve, errors included, is left to ND4J's own session, which this extends.
 */
public final class Session extends InferenceSession {
    /** How many lists of outputs of one graph have models at a time. Each holds a copy of its weights. */
    private static final int MOST_COMPILED = 4;
    private static final boolean COMPILES = !"false".equals(System.getProperty("nativeops.samediff.compile"));
    private static final LongAdder NATIVE_RUNS = new LongAdder();
    /** The sessions of a graph keep its entry. */
    private static final Map<SameDiff, Map<List<String>, Compilation>> SHARED =
            new MapMaker().weakKeys().weakValues().makeMap();

    /** The latest first. */
    private final Map<List<String>, Compilation> compilations;
    /** The variables that the last native run has passed through, and what gives them their values. */
    private Set<String> passed = Set.of();
    private List<String> lastOutputs;
    private Map<String, INDArray> lastPlaceholders;

    private Session(SameDiff graph) {
        super(graph);
        compilations = SHARED.computeIfAbsent(graph, any -> new LinkedHashMap<>(8, 1, true));
    }

    /** Has SameDiff make its sessions here, unless a program has chosen a factory of its own. */
    public static void bind() {
        if (COMPILES && SameDiff.getInferenceFactory().getClass() == SameDiff.DefaultInferenceFactory.class) {
            SameDiff.bindInferenceFactory(Session::new);
        }
    }

    /** How many runs of graphs have been one native call, in this process. */
    public static long nativeRuns() {
        return NATIVE_RUNS.sum();
    }

    @Override
    public ExecutionResult output(List<String> variables, Map<String, INDArray> placeholders,
            Map<String, SDValue> others, MultiDataSet batch, Collection<String> activations, List<Listener> listeners,
            At at) {
        boolean isPlain = (listeners == null || listeners.isEmpty()) && (activations == null || activations.isEmpty())
                && others != null && others.isEmpty() && !variables.isEmpty() && !Profiling.isOn()
                && !sameDiff.isDebugMode();
        Description description = isPlain ? Description.of(sameDiff, variables) : null;
        Compilation compilation = description == null ? null : seenBefore(variables, description.key());
        List<INDArray> inputs = compilation == null || compilation.isGivenUp ? null : inputs(description, placeholders);
        RuntimeException refusal = null;
        if (inputs != null) {
            try {
                return kept(variables, placeholders, description,
                        compilation.current(description).run(description, inputs));
            } catch (RuntimeException cause) {
                refusal = cause;
            }
        }
        forgetPassed();
        ExecutionResult result = super.output(variables, placeholders, others, batch, activations, listeners, at);
        if (refusal != null) {
            compilation.isGivenUp = true;
            LoggerFactory.getLogger(Session.class).debug("{} run op by op: {}", variables, refusal.getMessage());
        }
        return result;
    }

    /** The compilation for this description, if it is not new. */
    private Compilation seenBefore(List<String> outputs, long[] key) {
        synchronized (compilations) {
            Compilation known = compilations.get(outputs);
            if (known != null && Arrays.equals(known.key, key)) {
                return known;
            }
            compilations.put(List.copyOf(outputs), new Compilation(key));
            if (compilations.size() > MOST_COMPILED) {
                compilations.remove(compilations.keySet().iterator().next());
            }
            return null;
        }
    }

    /** The arrays of the placeholders that are needed, in their dtypes. Null if ND4J would have something to say. */
    private List<INDArray> inputs(Description description, Map<String, INDArray> given) {
        Map<String, INDArray> placeholders = given == null ? Map.of() : given;
        for (Map.Entry<String, INDArray> entry : placeholders.entrySet()) {
            if (!sameDiff.hasVariable(entry.getKey()) || entry.getValue() == null
                    || Profiling.isSuspect(entry.getValue())) {
                return null;
            }
        }
        List<INDArray> inputs = new ArrayList<>();
        for (Description.Leaf leaf : description.placeholders) {
            INDArray array = placeholders.get(leaf.variable.name());
            if (array == null || array.isS()) {
                return null;
            }
            inputs.add(array.dataType() == leaf.variable.dataType() ? array : array.castTo(leaf.variable.dataType()));
        }
        return inputs;
    }

    /** Keeps the outputs where {@code getArr} finds them. */
    private ExecutionResult kept(List<String> variables, Map<String, INDArray> placeholders, Description description,
            INDArray[] outputs) {
        if (!variables.equals(lastOutputs)) {
            forgetPassed();
            lastOutputs = List.copyOf(variables);
        }
        Map<String, SDValue> values = new LinkedHashMap<>();
        for (int index = 0; index < outputs.length; index++) {
            String name = variables.get(index);
            VariableType type = sameDiff.getVariable(name).getVariableType();
            boolean isStored = type == VariableType.VARIABLE || type == VariableType.CONSTANT;
            values.put(name, SDValue.create(isStored ? sameDiff.getArrForVarName(name) : outputs[index]));
            putNodeValue(values.get(name), new VarId(name, OUTER_FRAME, 0, null));
        }
        passed = description.values.keySet();
        lastPlaceholders = placeholders == null ? Map.of() : new LinkedHashMap<>(placeholders);
        NATIVE_RUNS.increment();
        return ExecutionResult.builder().valueOutputs(values).build();
    }

    /** Drops the values from before the last native run of the variables that it has passed through. */
    private void forgetPassed() {
        for (String name : passed) {
            if (!lastOutputs.contains(name)) {
                nodeValueOutputs.remove(new VarId(name, OUTER_FRAME, 0, null));
            }
        }
        passed = Set.of();
    }

    /** A native run keeps no value between its nodes. If one is asked for, ND4J's session repeats that run. */
    private void recall(String variable) {
        if (passed.contains(variable) && !lastOutputs.contains(variable)) {
            forgetPassed();
            super.output(lastOutputs, lastPlaceholders, Map.of(), null, List.of(), List.of(), At.defaultAt());
        }
    }

    @Override
    public boolean contains(String variable, String frame, int iteration, FrameIter parent) {
        recall(variable);
        return super.contains(variable, frame, iteration, parent);
    }

    @Override
    public SDValue get(String variable, String frame, int iteration, FrameIter parent, boolean mustExist) {
        recall(variable);
        return super.get(variable, frame, iteration, parent, mustExist);
    }
}
