<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>example</groupId>
  <artifactId>digits</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>11</maven.compiler.release>
    <main>example.Digits</main>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.deeplearning4j</groupId>
      <artifactId>deeplearning4j-nn</artifactId>
      <version>1.0.0-M2.1</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>1.7.21</version>
    </dependency>
  </dependencies>

  <!-- The backend is the one dependency that differs: `mvn -Pstock` takes ND4J's own. -->
  <profiles>
    <profile>
      <id>nativeops</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <dependencies>
        <dependency>
          <groupId>dev.nativeops</groupId>
          <artifactId>nd4j-nativeops</artifactId>
          <version>0.1.0</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>stock</id>
      <dependencies>
        <dependency>
          <groupId>org.nd4j</groupId>
          <artifactId>nd4j-native</artifactId>
          <version>1.0.0-M2.1</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>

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
            <argument>-classpath</argument>
            <classpath/>
            <argument>${main}</argument>
            <argument>${project.basedir}/../digits.npz</argument>
            <argument>${project.build.directory}/digits.zip</argument>
          </arguments>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
