//! How a tree holds tweens of any property.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::any::Any;
use core::marker::PhantomData;

use super::placement::{Placement, TrackId};
use super::store::PropertyStore;
use super::stores::Stores;
use crate::Property;
use crate::build::shape::Shape;

/// A shape on a property, with the types of both hidden.
pub(crate) trait Tween<T>: Send + Sync {
    fn attach(&self, stores: &mut Stores<T>, placement: &Placement<'_>) -> TrackId;

    fn reversed(&self) -> Option<Arc<dyn Tween<T>>>;
}

pub(crate) struct PropertyTween<T, P: Property<T>> {
    shape: Arc<Shape<P::Value>>,
    property: PhantomData<fn(T, P)>,
}

impl<T: 'static, P: Property<T>> PropertyTween<T, P> {
    pub(crate) fn erased(shape: Shape<P::Value>) -> Arc<dyn Tween<T>> {
        Arc::new(Self { shape: Arc::new(shape), property: PhantomData })
    }
}

impl<T: 'static, P: Property<T>> Tween<T> for PropertyTween<T, P> {
    fn attach(&self, Stores(stores): &mut Stores<T>, placement: &Placement<'_>) -> TrackId {
        let found = stores.iter().position(|store| <dyn Any>::is::<PropertyStore<T, P>>(&**store));
        let index = found.unwrap_or_else(|| {
            stores.push(Box::new(PropertyStore::<T, P>::new()));
            stores.len() - 1
        });
        let store = <dyn Any>::downcast_mut::<PropertyStore<T, P>>(&mut *stores[index]).expect("it was found by type");
        let track = store.attach(self.shape.clone(), placement);
        TrackId { store: u16::try_from(index).expect("each property is a type of its own, so there are few"), track }
    }

    fn reversed(&self) -> Option<Arc<dyn Tween<T>>> {
        Some(Self::erased(self.shape.reverse.as_ref()?()))
    }
}
