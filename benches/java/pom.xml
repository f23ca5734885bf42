<!-- Builds nothing. jvm.py uses it to fetch stock ND4J, DL4J and ONNX Runtime. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.nativeops</groupId>
  <artifactId>bench</artifactId>
  <version>1</version>
  <properties>
    <dl4j>1.0.0-M2.1</dl4j>
    <natives>linux-x86_64</natives>
  </properties>
  <dependencies>
    <dependency>
      <groupId>org.nd4j</groupId><artifactId>nd4j-native</artifactId><version>${dl4j}</version>
    </dependency>
    <dependency>
      <groupId>org.nd4j</groupId><artifactId>nd4j-native</artifactId><version>${dl4j}</version>
      <classifier>${natives}</classifier>
    </dependency>
    <dependency>
      <groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-nn</artifactId><version>${dl4j}</version>
    </dependency>
    <dependency>
      <groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-nlp</artifactId><version>${dl4j}</version>
      <exclusions>
        <!-- deeplearning4j-core brings OpenCV, and with it a second route to OpenBLAS. -->
        <exclusion><groupId>org.deeplearning4j</groupId><artifactId>deeplearning4j-core</artifactId></exclusion>
        <exclusion><groupId>com.github.vinhkhuc</groupId><artifactId>jfasttext</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.microsoft.onnxruntime</groupId><artifactId>onnxruntime</artifactId><version>1.23.2</version>
    </dependency>
  </dependencies>
</project>
