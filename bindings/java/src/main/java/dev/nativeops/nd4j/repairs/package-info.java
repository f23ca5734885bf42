/**
 * True gradients for the SameDiff ops whose classes in ND4J give wrong ones, or throw.
 *
 * <p>SameDiff differentiates a copy of the graph, and makes each named op of the copy from a class that it looks up.
 * {@link dev.nativeops.nd4j.repairs.Repairs} has it find a {@link dev.nativeops.nd4j.repairs.StandIn} there. The graphs
 * that a program builds, loads and saves hold ND4J's own classes. Classes are public here because ND4J creates them by
 * reflection; they are not an API.
 */
package dev.nativeops.nd4j.repairs;
