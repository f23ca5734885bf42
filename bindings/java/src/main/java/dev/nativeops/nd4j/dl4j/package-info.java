/**
 * The backend's own helpers for DL4J's batch normalisation and LSTM layers. DL4J is optional: nothing here is loaded
 * without it. Classes are public because DL4J creates them by reflection; they are not an API.
 */
package dev.nativeops.nd4j.dl4j;
