/** Reads the keys {@code columns} and {@code rules} of a process file. */
package io.sluice.internal.rule.definition;
