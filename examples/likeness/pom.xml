<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>likeness</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>11</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.nativeops</groupId>
      <artifactId>nd4j-nativeops</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>ai.djl.huggingface</groupId>
      <artifactId>tokenizers</artifactId>
      <version>0.36.0</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.21</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>compile exec:exec</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.13.0</version>
        <configuration>
          <proc>none</proc>
          <compilerArgs>
            <arg>-Xlint:all,-classfile,-path</arg>
            <arg>-Werror</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.3.0</version>
        <configuration>
          <executable>java</executable>
          <arguments>
            <argument>-DOPT_OUT_TRACKING=true</argument>
            <argument>-Dai.djl.offline=true</argument>
            <argument>-classpath</argument>
            <classpath/>
            <argument>example.Likeness</argument>
            <argument>${project.build.directory}/minilm</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
