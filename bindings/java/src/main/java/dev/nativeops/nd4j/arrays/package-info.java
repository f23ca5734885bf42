/** The backend's array, its short cuts and its corrections of stock's methods. Not an API. */
package dev.nativeops.nd4j.arrays;
