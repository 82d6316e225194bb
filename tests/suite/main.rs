//! Tests of the whole product, most of them through the real binary.

#![cfg(feature = "cli")]

mod advice;
mod budget;
mod chunks;
mod cli;
#[cfg(unix)]
mod commands;
mod common;
mod compare;
mod configs;
mod damage;
#[cfg(target_os = "linux")]
mod devices;
mod evidence;
mod facts;
mod files;
mod fit;
mod found;
#[cfg(target_os = "linux")]
mod invisible;
mod knowledge;
mod labels;
mod layers;
mod limits;
mod markdown;
mod output;
#[cfg(unix)]
mod paste;
mod patches;
#[cfg(unix)]
mod pipe;
mod privacy;
#[cfg(unix)]
mod probe;
mod questions;
mod refit;
mod released;
#[cfg(target_os = "linux")]
mod run;
mod shown;
mod story;
#[cfg(unix)]
mod target;
#[cfg(unix)]
mod terminal;
mod tools;
mod wordings;
