/** The Camel endpoint under {@code to}, and how a message's values become parameters of its SQL. */
package io.sluice.internal.packaging.receiver;
