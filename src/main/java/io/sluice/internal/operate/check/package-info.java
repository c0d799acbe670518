/** Checks that change nothing: of the routes in a home, and of what a file would do. */
package io.sluice.internal.operate.check;
