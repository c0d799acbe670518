/** How the steps of a route or a receiver take part in transactions, and are undone there. */
package io.sluice.internal.run.transacted;
