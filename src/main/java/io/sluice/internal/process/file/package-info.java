/** Parses YAML and properties files, and keeps the position of every value for messages. */
package io.sluice.internal.process.file;
