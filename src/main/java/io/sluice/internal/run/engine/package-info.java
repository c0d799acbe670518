/**
 * The workers that do runs in a Camel context, and what follows from a run: ok files, the resolver
 * and schedules.
 */
package io.sluice.internal.run.engine;
