/** The exception with which Sluice refuses a home that has mistakes. */
package io.sluice.process;
