/** Reads messages from the Camel consumer or the Kafka topics under an interface's {@code from}. */
package io.sluice.internal.packaging.consumer;
