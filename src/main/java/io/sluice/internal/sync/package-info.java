/**
 * The kind {@code sync}, which keeps SQL tables in step with the documents of a Domino form. This
 * package connects its parts to the engine and to the route templates.
 */
package io.sluice.internal.sync;
