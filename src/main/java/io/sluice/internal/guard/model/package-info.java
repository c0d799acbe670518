/**
 * Describes a user's route: its steps, what they do that cannot be undone, where its records start,
 * and how their keys are read.
 */
package io.sluice.internal.guard.model;
