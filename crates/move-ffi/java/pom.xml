<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>dev.surefoot</groupId>
  <artifactId>surefoot</artifactId>
  <version>@VERSION@</version>
  <packaging>jar</packaging>
  <name>Surefoot</name>
  <description>Character movement for online games. The jar holds its native library, and has no dependencies.</description>
  <licenses>
    <license><name>MIT</name></license>
    <license><name>Apache-2.0</name></license>
  </licenses>
</project>
