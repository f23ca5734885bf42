package dev.nativeops.nd4j;

import com.google.flatbuffers.FlatBufferBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import org.apache.commons.lang3.SerializationUtils;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.graph.FlatArray;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.dataset.MultiDataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.serde.base64.Nd4jBase64;
import org.nd4j.serde.binary.BinarySerde;
import org.nd4j.serde.jackson.shaded.NDArrayTextDeSerializer;
import org.nd4j.serde.jackson.shaded.NDArrayTextSerializer;
import org.nd4j.shade.jackson.databind.ObjectMapper;
import org.nd4j.shade.jackson.databind.module.SimpleModule;

/** Each way that ND4J has of putting an array in a file, and of getting it back. */
@SuppressWarnings("deprecation") // Programs still call readTxt.
enum WaysOfSaving {
    BINARY(Nd4j::saveBinary, Nd4j::readBinary),
    BYTES((array, file) -> put(file, Nd4j.toByteArray(array)), file -> Nd4j.fromByteArray(bytes(file))),
    /** The first of two arrays must end where the second starts. */
    STREAM((array, file) -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        Nd4j.write(array, new DataOutputStream(bytes));
        Nd4j.write(array, new DataOutputStream(bytes));
        put(file, bytes.toByteArray());
    }, file -> {
        ByteArrayInputStream bytes = new ByteArrayInputStream(bytes(file));
        Nd4j.read(bytes);
        return Nd4j.read(bytes);
    }),
    BASE64((array, file) -> Files.writeString(file.toPath(), Nd4jBase64.base64String(array)),
            file -> Nd4jBase64.fromBase64(Files.readString(file.toPath()))),
    GZIP((array, file) -> Nd4j.saveBinary(Nd4j.getCompressor().compress(array, "GZIP"), file),
            file -> Nd4j.getCompressor().decompress(Nd4j.readBinary(file))),
    JAVA((array, file) -> put(file, SerializationUtils.serialize(array)),
            file -> SerializationUtils.deserialize(bytes(file))),
    SERDE(BinarySerde::writeArrayToDisk, BinarySerde::readFromDisk),
    NUMPY(Nd4j::writeAsNumpy, Nd4j::createFromNpyFile),
    NUMPY_BYTES((array, file) -> put(file, Nd4j.toNpyByteArray(array)),
            file -> Nd4j.createNpyFromByteArray(bytes(file))),
    TEXT((array, file) -> Nd4j.writeTxt(array, file.getPath()), file -> Nd4j.readTxt(file.getPath())),
    JSON((array, file) -> json().writeValue(file, array), file -> json().readValue(file, INDArray.class)),
    FLAT((array, file) -> {
        FlatBufferBuilder builder = new FlatBufferBuilder();
        builder.finish(array.toFlatArray(builder));
        put(file, builder.sizedByteArray());
    }, file -> Nd4j.createFromFlatArray(FlatArray.getRootAsFlatArray(ByteBuffer.wrap(bytes(file))))),
    GRAPH((array, file) -> {
        SameDiff graph = SameDiff.create();
        graph.constant("c", array);
        graph.save(file, false);
    }, file -> SameDiff.load(file, false).getArrForVarName("c")),
    DATA_SET((array, file) -> new DataSet(array, Nd4j.ones(1)).save(file), file -> {
        DataSet data = new DataSet();
        data.load(file);
        return data.getFeatures();
    }),
    MULTI_DATA_SET((array, file) -> new MultiDataSet(array, Nd4j.ones(1)).save(file), file -> {
        MultiDataSet data = new MultiDataSet();
        data.load(file);
        return data.getFeatures(0);
    });

    interface Saver {
        void save(INDArray array, File file) throws IOException;
    }

    interface Loader {
        INDArray load(File file) throws IOException;
    }

    final Saver saver;
    final Loader loader;

    WaysOfSaving(Saver saver, Loader loader) {
        this.saver = saver;
        this.loader = loader;
    }

    private static void put(File file, byte[] bytes) throws IOException {
        Files.write(file.toPath(), bytes);
    }

    private static byte[] bytes(File file) throws IOException {
        return Files.readAllBytes(file.toPath());
    }

    private static ObjectMapper json() {
        return new ObjectMapper().registerModule(new SimpleModule()
                .addSerializer(INDArray.class, new NDArrayTextSerializer())
                .addDeserializer(INDArray.class, new NDArrayTextDeSerializer()));
    }
}
