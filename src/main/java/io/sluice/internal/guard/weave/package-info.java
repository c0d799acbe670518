/**
 * Weaves the guard into a route while Camel builds it: a wrapper around the message and around each
 * record, and an interceptor on each step.
 */
package io.sluice.internal.guard.weave;
