# Builds and installs the ND4J backend. Part of the Makefile at the root.

.PHONY: jar install-jar

MVN := mvn --batch-mode --quiet
# $(call maven,FOLDER) builds the backend on the library in FOLDER, and under that folder.
maven = $(MVN) --file bindings/java/pom.xml -Dnativeops.library=$(1) -Dnativeops.build=$(1)/java
JAR := java/nd4j-nativeops.jar

%/$(JAR): %/libnativeops.so include/nativeops.h $(shell find bindings/java/pom.xml bindings/java/src/main -type f)
	rm -rf $*/java/classes
	$(call maven,$*) -Dmaven.test.skip package

jar: $(RELEASE)/$(JAR) ## Build the ND4J backend, dist/nd4j-nativeops.jar; needs a JDK, Maven and g++
	mkdir -p dist
	cp $< dist/

install-jar: jar ## Install it into the local Maven repository as dev.nativeops:nd4j-nativeops
	$(MVN) org.apache.maven.plugins:maven-install-plugin:3.1.2:install-file \
	    -Dfile=dist/nd4j-nativeops.jar -DpomFile=bindings/java/pom.xml
