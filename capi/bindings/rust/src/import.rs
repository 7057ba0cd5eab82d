//! Flows that were trained elsewhere.

use crate::abi::*;
use crate::labels::Names;
use crate::memory::{int, long, readable, Address, Blank, Memory};
use crate::{Model, Result};

/// A masked autoregressive flow in zuko's convention, which `evenly/model.h` sets out.
#[derive(Clone, Copy, Debug, Default)]
pub struct FlowArrays<'a> {
    /// Of a row.
    pub columns: usize,
    /// 0 for an unconditional flow.
    pub classes: usize,
    /// Of the flow.
    pub layers: usize,
    /// Of the hidden layers in each layer's network.
    pub widths: &'a [i32],
    /// For each layer, the columns, each seeing only those before it.
    pub order: &'a [i32],
    /// For each layer and each of its linear maps: the weights `[outputs][inputs]`, zero where
    /// masked, then the biases.
    pub parameters: &'a [f32],
    /// Empty, or one for each column.
    pub column_names: &'a [&'a str],
    /// Empty, or one for each class.
    pub class_names: &'a [&'a str],
}

impl Model<'static> {
    /// Builds a model that scores and samples at once, and weighs after [`crate::Fit::calibrate`].
    pub fn import(flow: &FlowArrays) -> Result<Self> {
        let column_names = Names::new(Some(flow.column_names))?;
        let class_names = Names::new(Some(flow.class_names))?;
        let order = readable("order", flow.order, flow.layers.saturating_mul(flow.columns))?;
        let arrays = RawFlowArrays {
            columns: int(flow.columns),
            classes: int(flow.classes),
            layers: int(flow.layers),
            depth: long(flow.widths.len()),
            widths: Address(flow.widths.as_ptr()),
            order: Address(order),
            parameters: Address(flow.parameters.as_ptr()),
            parameter_count: long(flow.parameters.len()),
            column_names: column_names.address("column_names", flow.columns)?,
            class_names: class_names.address("class_names", flow.classes)?,
            ..RawFlowArrays::blank()
        };
        let mut handle = core::ptr::null();
        // SAFETY: every length was checked, and the arrays are copied.
        unsafe {
            let memory = Memory::sized_by(|size| evenly_model_import_size(&arrays, size))?;
            evenly_model_import(&arrays, memory.start, memory.size, &mut handle)?;
            Self::from_handle(handle, memory)
        }
    }
}
