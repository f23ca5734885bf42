# Builds and installs the ND4J backend. Part of the Makefile at the root.

.PHONY: jar install-jar

# For a library built for another system: its platform, linux-x86_64 or linux-arm64, and the C++ compiler for the JNI
# glue, as one word: an absolute path or a name on PATH. By default this machine's platform, and g++.
JAR_PLATFORM ?=
JAR_CXX ?=

MVN := mvn --batch-mode --quiet
# $(call maven,FOLDER) builds the backend on the library in FOLDER, and under that folder.
maven = $(MVN) --file bindings/java/pom.xml -Dnativeops.library=$(abspath $(1)) -Dnativeops.build=$(abspath $(1))/java \
    $(JAR_PLATFORM:%=-Dnativeops.platform=%) $(JAR_CXX:%=-Dnativeops.cxx=%)
JAR := java/nd4j-nativeops.jar
SOURCES_JAR := java/nd4j-nativeops-sources.jar
JAVADOC_JAR := java/nd4j-nativeops-javadoc.jar

%/$(JAR): %/libnativeops.so %/NOTICES.txt LICENSE include/nativeops.h \
    $(shell find bindings/java/pom.xml bindings/java/src/main -type f)
	rm -rf $*/java/classes
	$(call maven,$*) -Dmaven.test.skip package

%/$(SOURCES_JAR) %/$(JAVADOC_JAR): %/$(JAR)
	rm -rf $*/$(SOURCES_JAR) $*/$(JAVADOC_JAR) $*/java/apidocs $*/java/maven-javadoc-plugin-stale-data.txt
	$(call maven,$*) source:jar-no-fork javadoc:jar

jar: $(RELEASE)/$(JAR) ## Build the ND4J backend, dist/nd4j-nativeops.jar; needs a JDK, Maven and g++
	mkdir -p dist
	cp $< dist/

install-jar: jar $(RELEASE)/$(SOURCES_JAR) $(RELEASE)/$(JAVADOC_JAR) ## Install it into the local Maven repository, with sources and javadoc
	cp $(filter %.jar,$^) dist/
	$(MVN) org.apache.maven.plugins:maven-install-plugin:3.1.2:install-file \
	    -Dfile=dist/nd4j-nativeops.jar -DpomFile=bindings/java/pom.xml \
	    -Dsources=dist/nd4j-nativeops-sources.jar -Djavadoc=dist/nd4j-nativeops-javadoc.jar
