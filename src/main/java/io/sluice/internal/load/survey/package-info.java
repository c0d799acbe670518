/**
 * Works out what rows mean for each other, where groups, duplicates or a snapshot need that before
 * anything is written.
 */
package io.sluice.internal.load.survey;
