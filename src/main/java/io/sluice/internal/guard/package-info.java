/**
 * The kind {@code route}: guards a user's own Camel route, so that a record whose step fails is
 * undone and held while the others go on.
 */
package io.sluice.internal.guard;
