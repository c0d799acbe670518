/** Reads held rows anew when the columns of their load have changed. */
package io.sluice.internal.load.layout;
