/**
 * A first pass over a whole file, before any row is loaded. It finds rows of totals, and the
 * decimal mark, currency and date order that each column uses.
 */
package io.sluice.internal.format.survey;
